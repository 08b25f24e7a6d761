"""The page of ``manli serve`` on which to try the three jobs. Each result comes in a frame."""

from typing import NamedTuple

from manli.report.frame import Frame
from manli.report.markup import escape

_FRAME = Frame(
    styles=("try.css",),
    scripts=("try.js",),
    help="Programs can <code>POST</code> to <code>/align</code>, <code>/check</code> and "
    '<code>/diff</code>: see <a href="/openapi.json">the schema</a>.',
    keys="<kbd>Ctrl</kbd>+<kbd>Enter</kbd> runs the job.",
    buttons="",
    connects=True,
)
_FAILURE = Frame(styles=(), scripts=(), help="", keys="", buttons="")


class _Job(NamedTuple):
    purpose: str
    names: tuple[str, str]
    examples: tuple[str, str]


_JOBS = {
    "align": _Job(
        "Which words of two texts correspond?",
        ("Source", "Target"),
        ("Acme purchased the startup for $40 million in 2019.", "The startup was bought by Acme."),
    ),
    "check": _Job(
        "Does a source support a text?",
        ("Source", "Text to check"),
        (
            "Acme bought 40 trucks in March. They will serve the depot in Leeds.",
            "Acme bought 400 trucks in March. The trucks will serve the Leeds depot.",
        ),
    ),
    "diff": _Job(
        "What changed between two versions, and did the meaning?",
        ("Old version", "New version"),
        (
            "You must pay within 30 days. We will send you a receipt.",
            "You may pay within 60 days. A receipt will be sent to you.",
        ),
    ),
}
_QUESTION = (
    '<label class="wide">Question that the text answers, if there is one'
    '<input name="question" dir="auto"></label>'
)


def try_page() -> str:
    buttons = "".join(
        f'<button data-job="{name}" aria-controls="{name}">{name.title()}</button>'
        for name in _JOBS
    )
    forms = "".join(_form(name, job) for name, job in _JOBS.items())
    result = '<iframe name="result" title="Result"></iframe>'
    opening = _FRAME.opening("Try manli", ["align, check and compare two texts"], buttons, "")
    return opening + forms + result + _FRAME.closing()


def failure_page(message: str) -> str:
    body = f'<article class="skipped"><p role="alert">{escape(message)}</p></article>'
    return _FAILURE.opening("That did not work", [], "", "") + body + _FAILURE.closing()


def _form(name: str, job: _Job) -> str:
    fields = "".join(
        f'<label>{label}<textarea name="{field}" rows="4" dir="auto">{text}</textarea></label>'
        for field, label, text in zip(("first", "second"), job.names, job.examples, strict=True)
    )
    return (
        f'<form id="{name}" method="post" action="/try/{name}" target="result">'
        f'<h2 class="wide">{job.purpose}</h2>{fields}{_QUESTION * (name == "check")}'
        f"<button>{name.title()} these texts</button></form>"
    )
