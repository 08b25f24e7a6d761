"""What surrounds each page's content: its head, heading and bottom bar. It loads nothing else."""

import base64
import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

from manli.report.markup import asset, escape

STEP_BUTTONS = '<button id="previous">Previous</button><button id="next">Next</button>'


@dataclass(frozen=True)
class Frame:
    """One kind of page. `styles` and `scripts` name the assets that follow the shared ones."""

    styles: tuple[str, ...]
    scripts: tuple[str, ...]
    help: str
    """HTML for the bottom bar, shown until there is a status to show."""
    keys: str
    """More of the same, left out where there is likely no keyboard."""
    buttons: str
    connects: bool = False
    """Whether the script may call the server that the page came from."""

    def opening(self, title: str, facts: Sequence[str], controls: str, legend: str) -> str:
        """The page up to its content. All but the title is HTML."""
        return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{self._policy()}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(title)}</title>
<link rel="icon" href="data:,">
<style>{self._style()}</style>
</head>
<body class="manli">
<header id="top">
<h1>{escape(title)}</h1>
<p id="summary">{" · ".join(f"<span>{fact}</span>" for fact in facts)}</p>
<div id="controls" class="scripted">{controls}</div>
<div class="legend">{legend}</div>
</header>
<main>
"""

    def closing(self) -> str:
        return f"""</main>
<footer id="bar" class="scripted"><div class="line"><span id="status" role="status"></span>
<span id="help">{self.help} <span class="keys">{self.keys}</span></span>
{self.buttons}</div></footer>
<script>{self._script()}</script>
</body>
</html>
"""

    def _style(self) -> str:
        return "".join(map(asset, ("shared.css", *self.styles)))

    def _script(self) -> str:
        return "".join(map(asset, ("shared.js", *self.scripts)))

    def _policy(self) -> str:
        """Lets the browser run our own style and script, and nothing else from anywhere."""
        style, script = (
            base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()
            for source in (self._style(), self._script())
        )
        own = "'self'" if self.connects else "'none'"
        return (
            f"default-src 'none'; style-src 'sha256-{style}'; script-src 'sha256-{script}'; "
            f"img-src data:; base-uri 'none'; form-action {own}; connect-src {own}; frame-src {own}"
        )
