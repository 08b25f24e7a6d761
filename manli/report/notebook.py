"""One alignment for a notebook, where scripts may not run: styles alone light the phrases."""

from manli.alignment import Alignment, Edit
from manli.report.markup import asset, escape, legend, texts


def notebook_html(alignment: Alignment) -> str:
    """An HTML fragment whose styles apply to nothing outside it."""

    def attributes(edit: Edit) -> str:
        if edit.source is None or edit.target is None:
            return ""
        source, target = alignment.source.phrase(edit.source), alignment.target.phrase(edit.target)
        lines = [f"{edit.type}: {source} → {target}", f"score {edit.score:.2f}"]
        if edit.confidence is not None:
            lines[-1] += f", confidence {edit.confidence:.0%}"
        lines += [f"{value:+.2f} {name}" for name, value in edit.reasons[:8]]
        title = escape("\n".join(lines))
        return f' tabindex="0" title="{title}"'

    partners = ",".join(
        f'.manli:has([data-edit="{index}"]:is(:hover,:focus)) [data-edit="{index}"]'
        for index, edit in enumerate(alignment.edits)
        if edit.source and edit.target
    )
    lights = f"{partners}{{background:var(--lit);color:var(--on-lit)}}" if partners else ""
    proof = "" if alignment.optimal else ", not proved optimal"
    return (
        f'<div class="manli"><style>{asset("texts.css")}{lights}</style>'
        f"{texts(alignment, attributes, {})}"
        f'<div class="legend">{legend()}<span>score {alignment.score:.2f}{proof}</span></div></div>'
    )
