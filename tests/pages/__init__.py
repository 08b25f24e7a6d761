"""A package, so that its tests share one browser, whose event loop no other test meets."""
