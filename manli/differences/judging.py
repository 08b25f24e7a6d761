"""What became of each pair of sentences: the same, reworded or changed, and why."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any

from manli.derived.changes import Change
from manli.differences.blocks import Block, BlockStatus, Explanation, Piece, placed_anew
from manli.differences.equal import without_layout
from manli.differences.labels import Side, is_renumbered, sides_of
from manli.differences.passages import Pair
from manli.differences.plain_changes import moved_by, plain_changes, plain_tokens, shifted
from manli.differences.redline import joined, redline
from manli.differences.references import Followed, References
from manli.differences.versions import Version, name_of
from manli.text import Span, Tokens

if TYPE_CHECKING:
    from manli.accounting import Account
    from manli.aligner import Aligner
    from manli.alignment import Alignment
    from manli.judges import JudgeChoice

Progress = Callable[[Sequence[Any]], Iterable[Any]]


def judge_pairs(
    pairs: list[Pair],
    versions: tuple[Version, Version],
    load_aligner: Callable[[], "Aligner"],
    judge: "JudgeChoice",
    progress: Progress,
) -> None:
    """Give each pair its block. Nothing is loaded unless some words differ."""
    cases = [_Case.of(pair, *versions) for pair in pairs]
    if versions[0].clauses:
        _follow_references(cases, versions[0])
    edited = []
    for case in cases:
        if case.has_other_words():
            edited.append(case)
        else:
            case.pair.block = case.block_without_edits()
    if edited:
        _judge_edits(edited, load_aligner(), judge, progress)


def _follow_references(cases: list["_Case"], old: Version) -> None:
    firsts = [(case.pair.old[0], case.pair.new[0]) for case in cases]
    # A merge or a rewrapped stretch also holds clauses that it does not start with.
    rest = [(each, case.pair.new[0]) for case in cases for each in case.pair.old[1:]]
    renumbered = {case.pair.old[0].clause for case in cases if case.renumbered}
    references = References(old, firsts + rest, set(filter(None, renumbered)))
    for case in cases:
        first = case.pair.old[0]
        case.followed, case.stale = references.check(first, case.old.words, case.new.words)


def _judge_edits(
    cases: list["_Case"], aligner: "Aligner", choice: "JudgeChoice", progress: Progress
) -> None:
    from manli.accounting import account_for_revision
    from manli.differences.aligning import aligned, are_related
    from manli.differences.meaning import judge_of_meaning

    judge = judge_of_meaning(choice, aligner)
    alignments = aligned(aligner, (texts for case in cases for texts in case.texts_to_align()))
    for case in progress(cases):
        shown, *others = (next(alignments) for _ in case.texts_to_align())
        if case.pair.certain or are_related(shown):
            account = account_for_revision(others[0] if others else shown, judge)
            case.pair.block = case.block_with_edits(shown, account)


@dataclass(slots=True)
class _Case:
    """A pair, with what is known of it before its words are aligned."""

    pair: Pair
    old: Side
    new: Side
    renumbered: bool
    followed: list[Followed] = field(default_factory=list)
    stale: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, pair: Pair, old: Version, new: Version) -> "_Case":
        sides = sides_of(pair, old, new)
        return cls(pair, *sides, not pair.rewrapped and is_renumbered(pair, *sides))

    def has_other_words(self) -> bool:
        old, new = self._updated(), self.new.words
        if self.pair.rewrapped or old == new:
            return False
        code = self.pair.old[0].leaf.node.kind == self.pair.new[0].leaf.node.kind == "code"
        return without_layout(old, code=code) != without_layout(new, code=code)

    def texts_to_align(self) -> Iterator[tuple[str, str]]:
        """Those to show; and those to judge, if references that followed must be set aside."""
        yield self.old.words, self.new.words
        if self.followed:
            yield self._updated(), self.new.words

    def block_without_edits(self) -> Block:
        if not self.followed:
            return self._block([Piece("kept", " ".join(self.new.words.split()))])
        old, new = plain_tokens(self.old.words), plain_tokens(self.new.words)
        changes = plain_changes(old, new)
        return self._block(list(redline(old, new, changes)), changes)

    def block_with_edits(self, alignment: "Alignment", account: "Account") -> Block:
        old: Tokens = alignment.source
        new: Tokens = alignment.target
        if not (changes := alignment.changes):
            # The tokens are the same, so the difference is in the spaces between them.
            old, new = Tokens.split(old.string), Tokens.split(new.string)
            changes = plain_changes(old, new)
        edits = [
            Explanation(
                each.source_chars and self._as_it_was(each.source_chars),
                each.target_chars,
                each.by,
                each.reason or None,
                each.probability and round(each.probability, 6),
            )
            for each in account.entries
        ]
        return self._block(list(redline(old, new, changes)), changes, account.reasons, edits)

    def _updated(self) -> str:
        """The old words, with the new number of each reference that followed its clause."""
        words = self.old.words
        for old, new in reversed(self.followed):
            words = words[: old[0]] + self.new.words[slice(*new)] + words[old[1] :]
        return words

    def _as_it_was(self, updated: Span) -> Span:
        start, end = updated
        for old, new in self.followed:
            growth = (new[1] - new[0]) - (old[1] - old[0])
            start, end = (max(at - growth, old[0]) if at > old[0] else at for at in (start, end))
        return start, end

    def _block(
        self,
        pieces: list[Piece],
        changes: Sequence[Change] = (),
        reasons: Sequence[str] = (),
        edits: Sequence[Explanation] = (),
    ) -> Block:
        old, new, pair = self.old, self.new, self.pair
        rekeyed = name_of(pair.old[0].leaf) != name_of(pair.new[0].leaf)
        pieces = self._with_labels(pieces, self.renumbered or rekeyed)
        ranges = tuple(each.span for each in pair.old), tuple(each.span for each in pair.new)
        others = {"reference": self.stale, "column": pair.other_columns, "key": rekeyed}
        reasons = [*(reason for reason, applies in others.items() if applies), *reasons]
        if not (reasons or changes or self.renumbered):
            return Block("same", False, *ranges, pieces=tuple(pieces))
        status: BlockStatus = "changed" if reasons else "reworded"
        if not reasons and (self.renumbered or self.followed):
            reasons = ["renumbered"]
        edits = [*(Explanation(*each, "numbering", "renumbered") for each in self.followed), *edits]
        places = (partial(moved_by, distance=side.start) for side in (old, new))
        account = placed_anew(edits, *places)
        labels = [len(plain_tokens(s.label)) * (s.typed[0] < s.typed[1]) for s in (old, new)]
        placed = shifted(changes, (labels[0], labels[1]), (old.start, new.start))
        notes = [*self.stale, *["the cell covers other columns"] * pair.other_columns]
        if self.renumbered:
            account.insert(0, Explanation(old.typed, new.typed, "numbering", "renumbered"))
            if any(labels):
                tokens = (0, labels[0]), (0, labels[1])
                placed.insert(0, Change("replaced", *tokens, old.typed, new.typed))
            elif status == "reworded" and not changes:
                notes.append(f"the number was {pair.old[0].number or 'not there'}")
        return Block(
            status,
            False,
            *ranges,
            tuple(placed),
            tuple(reasons),
            tuple(pieces),
            notes=tuple(notes),
            account=tuple(account),
        )

    def _with_labels(self, pieces: list[Piece], differ: bool) -> list[Piece]:
        labels = [Piece("kept", self.new.label)]
        if differ:
            labels = [Piece("deleted", self.old.label), Piece("inserted", self.new.label)]
        labels, pieces = ([piece for piece in side if piece.text] for side in (labels, pieces))
        return joined([*labels, *[Piece("kept", " ")] * bool(labels and pieces), *pieces])
