"""The page of the editor. It holds no pair: its script asks ``manli serve`` for them."""

from manli.report.frame import Frame
from manli.report.markup import escape


def _button(name: str, words: str, key: str) -> str:
    return (
        f'<button id="{name}" aria-keyshortcuts="{key}">{words}'
        f'<kbd class="keys" aria-hidden="true">{key}</kbd></button>'
    )


def _select(name: str, label: str, choices: dict[str, str]) -> str:
    options = "".join(f'<option value="{key}">{words}</option>' for key, words in choices.items())
    return f'<select id="{name}" aria-label="{label}">{options}</select>'


def _group(label: str, *buttons: tuple[str, str, str]) -> str:
    inner = "".join(_button(*button) for button in buttons)
    return f'<span class="actions" role="group" aria-label="{label}">{inner}</span>'


_FRAME = Frame(
    styles=("texts.css", "alignment.css", "editor.css"),
    scripts=("links.js", "editor_texts.js", "editor_matrix.js", "editor_list.js", "editor.js"),
    help="Pick words in both texts, then link them.",
    keys="<kbd>?</kbd> lists the keys.",
    buttons=_group(
        "Picked words",
        ("sure", "Link", "l"),
        ("possible", "Possible", "m"),
        ("unlink", "Unlink", "u"),
    )
    + _group("History", ("undo", "Undo", "z"), ("redo", "Redo", "y"))
    + _group(
        "Pairs",
        ("previous", "Previous", "p"),
        ("next", "Next", "n"),
        ("accept", "Accept and next", "a"),
    ),
    connects=True,
)
_MARKS = {
    "by-model": "the model’s link",
    "by-model doubtful": "doubtful",
    "by-file": "the file’s link",
    "by-user": "your link",
    "by-user only-possible": "possible",
    "closed": "unlinked by you",
    "by-model shifted": "just moved",
}
_KEYS = {
    "← → Home End": "along a text, or with ↑ ↓ through the matrix",
    "↑ ↓": "to the other text, at the word’s partner",
    "Space, Enter": "pick a word, or put it back; in the matrix, as a click",
    "Shift+← →, Shift+click": "pick a run of words",
    "Esc": "put all words back",
    "l m u": "link as sure, link as possible (“maybe”), unlink",
    "d": "to the next doubtful word",
    "x": "to the matrix, and back to the texts",
    "z y": "undo and redo; Ctrl+Z and Ctrl+Y work too",
    "a": "accept the pair, and open the next one to do",
    "n p": "open the next or the previous pair of the list",
    "/": "to the search box",
}
_LIST = f"""<nav aria-label="Pairs">
<input id="search" type="search" placeholder="Search the pairs" aria-label="Search the pairs"
 autocomplete="off" maxlength="500" dir="auto">
{_select("show", "Show", {"all": "all pairs", "open": "to do", "accepted": "accepted"})}
{_select("order", "Order", {"certainty": "least certain first", "input": "as in the input"})}
<ol id="pairs"></ol>
<p id="pager"><button id="earlier" aria-label="Earlier in the list">‹</button>
<span id="found" role="status"></span>
<button id="later" aria-label="Later in the list">›</button></p>
</nav>"""
_PAIR = """<p id="alert" role="alert"></p>
<noscript>The editor needs JavaScript.</noscript>
<article aria-labelledby="name">
<header><h2 id="name">Loading…</h2><span id="label" class="label" hidden></span>
<span class="facts"><span id="state" class="badge" hidden></span></span>
<span class="views"><button id="solve" hidden>Use the model’s links</button>
<button id="reset">Start over</button>
<button id="fold" aria-expanded="true" aria-controls="matrix">Matrix</button></span></header>
<div id="texts" class="texts"></div>
<div id="news"><p id="about" aria-hidden="true"></p><p id="spoken" role="status"></p>
<div id="moved" role="status"></div></div>
<div id="matrix" class="view matrix"></div>
</article>"""


def editor_page(name: str, output: str) -> str:
    facts = [
        '<progress id="progress" value="0" aria-labelledby="done"></progress>'
        ' <span id="done"></span>',
        f'<span id="saved">saving to <b>{escape(output)}</b></span>',
    ]
    legend = "".join(
        f'<span class="key"><span class="word {marks}">{words}</span></span>'
        for marks, words in _MARKS.items()
    )
    rows = "".join(
        f"<tr><th scope=row>{keys}</th><td>{use}</td></tr>" for keys, use in _KEYS.items()
    )
    keys = f'<details id="keys" class="keys"><summary>Keys</summary><table>{rows}</table></details>'
    controls = '<span id="ranking"></span>'
    opening = _FRAME.opening(name, facts, controls, legend)
    return f'{opening}<div id="work">{_PAIR}{keys}</div>{_LIST}{_FRAME.closing()}'
