"""``manli serve``: the three jobs over HTTP, and the editor of links. It needs the serve extra."""
