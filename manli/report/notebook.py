"""One alignment for a notebook, where scripts may not run: styles alone light the phrases."""

from manli.alignment import Alignment
from manli.report.alignment_texts import MEANINGS, ShownEdit, legend, marks_used, shown_edits, texts
from manli.report.markup import asset, direction, escape
from manli.report.reasons import main_reasons
from manli.text import Span, Text


def notebook_html(alignment: Alignment) -> str:
    """An HTML fragment whose styles apply to nothing outside it."""

    def attributes(shown: ShownEdit) -> str:
        edit = shown.edit
        if edit.source is None or edit.target is None:
            return ""
        source = _phrase(alignment.source, edit.source_parts)
        target = _phrase(alignment.target, edit.target_parts)
        facts = [*shown.notes, f"score {edit.score:.2f}"]
        if edit.confidence is not None:
            facts.append(f"confidence {edit.confidence:.0%}")
        lines = [f"{MEANINGS[edit.type]}: {source} → {target}", ", ".join(facts)]
        lines += [f"{part:+.2f} {topic}" for topic, part in main_reasons(edit.reasons)]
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
        f"{texts(alignment, shown_edits(alignment), attributes, {})}"
        f'<div class="legend">{legend(**marks_used(alignment))}'
        f"<span>score {alignment.score:.2f}{proof}</span></div></div>"
    )


def _phrase(text: Text, parts: tuple[Span, ...]) -> str:
    phrase = " … ".join(map(text.phrase, parts))
    # A left-to-right mark keeps two such phrases from changing places round the arrow.
    return phrase + "\u200e" * (direction(phrase) == "rtl")
