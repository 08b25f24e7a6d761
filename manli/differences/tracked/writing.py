"""From a diff to a Word file: the new version, its tracked changes and the comments on them."""

import logging
from bisect import bisect_left
from typing import IO

from manli.differences.blocks import Block, Diff
from manli.differences.comparing import Comparison
from manli.differences.tracked.base import Base, base_of
from manli.differences.tracked.comments import Comments, existing_comments
from manli.differences.tracked.finishing import keep_revisions_apart, track_new_links
from manli.differences.tracked.marking import Marker
from manli.differences.tracked.tracking import Tracker
from manli.differences.tracked.xml import Reviser
from manli.differences.uncompared import differing_parts
from manli.documents.word.names import W
from manli.errors import UsageError

logger = logging.getLogger("manli")


def write_redline(diff: Diff, file: IO[bytes], *, author: str = "manli") -> None:
    """Accepting all changes gives the new text, and rejecting all the old.

    If the new version is a Word file, the redline is that file with its formatting.
    """
    if not (comparison := diff.comparison):
        raise UsageError("a redline needs a result of manli.diff")
    old, new = comparison.old.document, comparison.new.document
    base = base_of(new)
    reviser = Reviser(author, _first_free_id(base))
    marker = Marker(old, new, base, reviser)
    _comment(comparison, marker, Comments(base, marker.text, reviser))
    Tracker(marker).track(comparison.passage, base.body)
    marker.finish()
    for name, root in base.stories().items():
        track_new_links(root, base.package.links(name), reviser)
        keep_revisions_apart(root)
    base.package.save(file)


def _comment(comparison: Comparison, marker: Marker, comments: Comments) -> None:
    untracked = 0
    unchanged: set[object] = set()
    for pair in comparison.passage.pairs():
        if not (block := pair.block):
            continue
        span = block.target[0][0], block.target[-1][1]
        if block.status == "same":
            unchanged.update(pair.new)
        elif block.status == "changed" and marker.text.drawing_at(span[0]) is None:
            lines = [f"Changed in meaning: {', '.join(block.reasons)}."]
            lines += [f"{note[0].upper()}{note[1:]}." for note in block.notes]
            comments.add(lines, span, _quote(block))
        elif marker.text.drawing_at(span[0]) is not None:
            unchanged.update(pair.new)
            untracked += 1
            comments.add([f"A diagram's text was {block.status}."], span, _quote(block))
    for sentence in comparison.new.sentences if marker.text.drawn else ():
        if sentence not in unchanged and marker.text.drawing_at(sentence.span[0]) is not None:
            untracked += 1
            comments.add(["A diagram has new text."], sentence.span, sentence.key)
    if untracked:
        logger.warning("Word tracks no changes in diagrams, so the redline has comments on them")
    sentences = comparison.new.sentences
    for before, after in differing_parts(comparison.old.document, comparison.new.document):
        part = after or before
        assert part
        k = bisect_left(sentences, part.at, key=lambda sentence: sentence.span[1])
        near = sentences[min(k, len(sentences) - 1)].span if after and sentences else None
        fate = "differs" if before and after else "was added" if after else "was deleted"
        name = f" ({part.name})" if part.name else ""
        comments.add([f"Not compared or tracked: a {part.kind}{name} {fate}."], near)


def _quote(block: Block) -> str:
    old = "".join(text for kind, text in block.pieces if kind not in ("inserted", "moved_to"))
    new = "".join(text for kind, text in block.pieces if kind not in ("deleted", "moved_from"))
    return f"“{old}” is now “{new}”."


def _first_free_id(base: Base) -> int:
    roots = [*base.stories().values(), existing_comments(base.package)]
    tags = (f"{W}bookmarkStart", f"{W}comment", f"{W}permStart")
    ids = (
        each.get(f"{W}id", "") for root in roots if root is not None for each in root.iter(*tags)
    )
    return max((int(each) for each in ids if each.isdecimal()), default=0) + 1
