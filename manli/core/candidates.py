"""A pair's candidate edits, as numbers. No other module knows how they are stored."""

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache

import numpy as np

from manli.core.geometry import PhrasePair, box_of, is_gapped, piece_links, pieces, range_members
from manli.core.pair import Pair
from manli.text import Span, tokens_in

_NONE = np.zeros(0, dtype=np.intp)


@lru_cache(maxsize=256)
def _phrases_up_to(tokens: int, longest: int) -> np.ndarray:
    """(phrases, 2) starts and ends, by size and then by start."""
    sizes, starts = np.nonzero(np.arange(longest)[:, None] + np.arange(tokens) < tokens)
    phrases = np.asfortranarray(np.column_stack([starts, starts + sizes + 1]))
    phrases.flags.writeable = False
    return phrases


class Candidates:
    """The edits that an alignment may be built from, numbered from 0.

    The `indels` come first: a DEL for each source token, then an INS for each target token, so a
    token's number through both texts is also its indel's. The EQ and SUB candidates, called
    matches, follow: the grid of all phrase pairs up to `max_phrase` tokens a side (or up to `grid`,
    if that is given), then the other distinct `boxes`, then the distinct `gapped` phrase pairs.

    A match is a row of `source_phrases` with a row of `target_phrases`. Values are computed per
    phrase and spread over the matches by `pairwise`, so that the grid needs no index of its own.
    """

    def __init__(
        self,
        pair: Pair,
        boxes: np.ndarray | None = None,
        max_phrase: int = 0,
        *,
        grid: int | None = None,
        gapped: Iterable[PhrasePair] = (),
    ) -> None:
        n, m = pair.shape
        self.pair = pair
        self.indels = n + m
        self.max_phrase = max_phrase
        self._grid_size = max_phrase if grid is None else grid
        self.source_phrases = _phrases_up_to(n, min(self._grid_size, n))
        """(phrases, 2): the smallest range around each."""
        self.target_phrases = _phrases_up_to(m, min(self._grid_size, m))
        self._grid = len(self.source_phrases), len(self.target_phrases)
        self._grid_end = self.indels + self._grid[0] * self._grid[1]
        self._extra_codes = self._extra_rows = self._extra_columns = _NONE
        self.overlong = _NONE
        """The matches with more than `max_phrase` tokens on a side."""
        if boxes is not None and len(boxes):
            self._add_boxes(np.asarray(boxes, dtype=np.intp))
        self._first_gapped = len(self)
        self._gapped_pairs = list(dict.fromkeys(gapped))
        self._phrase_parts: list[dict[int, tuple[Span, ...]]] = [{}, {}]
        if self._gapped_pairs:
            self._add_gapped()
        self.gapped = np.arange(self._first_gapped, len(self))
        """The matches with a gap on either side."""

    @staticmethod
    def of(pair: Pair, matches: Sequence[PhrasePair]) -> "Candidates":
        """The indels and these matches, without a grid."""
        boxes = [box_of(match) for match in matches if not is_gapped(match)]
        return Candidates(pair, np.array(boxes), gapped=filter(is_gapped, matches))

    def _add_boxes(self, boxes: np.ndarray) -> None:
        boxes = boxes[_longer_side(boxes) > self._grid_size]
        self._extra_codes, first = np.unique(self._codes(boxes), return_index=True)
        self.source_phrases, self._extra_rows = _extend(self.source_phrases, boxes[first, :2])
        self.target_phrases, self._extra_columns = _extend(self.target_phrases, boxes[first, 2:])
        self.overlong = self._grid_end + np.flatnonzero(
            _longer_side(boxes[first]) > self.max_phrase
        )

    def _add_gapped(self) -> None:
        tables, places = [self.source_phrases, self.target_phrases], []
        for side, phrases in enumerate(zip(*self._gapped_pairs, strict=True)):
            rows = {parts: row for row, parts in enumerate(sorted(set(phrases)), len(tables[side]))}
            hulls = [(parts[0][0], parts[-1][1]) for parts in rows]
            tables[side] = np.asfortranarray(np.concatenate([tables[side], hulls]))
            self._phrase_parts[side] = {row: parts for parts, row in rows.items() if parts[1:]}
            places.append([rows[parts] for parts in phrases])
        self.source_phrases, self.target_phrases = tables
        self._extra_rows = np.append(self._extra_rows, places[0])
        self._extra_columns = np.append(self._extra_columns, places[1])
        self._gapped_pieces = pieces(self._gapped_pairs)
        self._gapped_tokens = self.covered_tokens(np.arange(self._first_gapped, len(self)))
        tokens, owners = self._gapped_tokens
        sizes = np.bincount(2 * owners + (tokens >= self.pair.shape[0])).reshape(-1, 2)
        long = np.flatnonzero(sizes.max(axis=1) > self.max_phrase)
        self.overlong = np.append(self.overlong, self._first_gapped + long)

    def _codes(self, boxes: np.ndarray) -> np.ndarray:
        n, m = self.pair.shape
        return np.ravel_multi_index(tuple(boxes.T), (n + 1, n + 1, m + 1, m + 1))

    def __len__(self) -> int:
        return self._grid_end + len(self._extra_rows)

    def forget(self) -> None:
        """Free what is large and can be computed again."""
        self.pair = Pair(self.pair.source, self.pair.target)
        for name in ("spans", "source_sizes", "target_sizes", "areas"):
            vars(self).pop(name, None)

    # One value for each candidate.

    @cached_property
    def spans(self) -> np.ndarray:
        """(candidates, 4): source start and end, target start and end. An absent side is 0, 0.

        A gapped phrase has the smallest range around it.
        """
        n = self.pair.shape[0]
        spans = np.zeros((len(self), 4), dtype=np.intp, order="F")
        spans[:n, :2] = np.arange(n)[:, None] + (0, 1)
        spans[n : self.indels, 2:] = np.arange(self.indels - n)[:, None] + (0, 1)
        spans[self.indels :] = self.boxes_of(np.arange(self.indels, len(self)))
        return spans

    @cached_property
    def source_sizes(self) -> np.ndarray:
        return self.token_sums(np.arange(self.indels) < self.pair.shape[0]).astype(np.intp)

    @cached_property
    def target_sizes(self) -> np.ndarray:
        return self.token_sums(np.arange(self.indels) >= self.pair.shape[0]).astype(np.intp)

    @cached_property
    def areas(self) -> np.ndarray:
        """How many links each candidate makes."""
        return self.source_sizes * self.target_sizes

    def link_sums(self, table: np.ndarray) -> np.ndarray:
        """Sum a (source tokens, target tokens) table over each candidate's links."""
        n, m = self.pair.shape
        prefix = np.zeros((n + 1, m + 1))
        prefix[1:, 1:] = table.cumsum(0, dtype=float).cumsum(1)
        (tops, bottoms), (lefts, rights) = self.source_phrases.T, self.target_phrases.T
        height, width = self._grid
        sums = np.zeros(len(self))
        strips = prefix.take(rights[:width], axis=1) - prefix.take(lefts[:width], axis=1)
        below, above = strips.take(bottoms[:height], axis=0), strips.take(tops[:height], axis=0)
        np.subtract(below.ravel(), above.ravel(), out=sums[self.indels : self._grid_end])
        if len(self._extra_rows):
            rows, columns = self._extra_rows, self._extra_columns
            edges = tops[rows], bottoms[rows], lefts[columns], rights[columns]
            sums[self._grid_end :] = _box_sums(prefix, *edges)
        if self._gapped_pairs:
            boxes, owners = self._gapped_pieces
            sums[self._first_gapped :] = np.bincount(owners, _box_sums(prefix, *boxes.T))
        return sums

    def token_sums(self, values: np.ndarray) -> np.ndarray:
        """Sum one value per token (the source's, then the target's) over each candidate."""
        prefix = np.zeros(self.indels + 1)
        values.cumsum(out=prefix[1:])
        source = prefix.take(self.source_phrases.T)
        target = prefix[self.pair.shape[0] :].take(self.target_phrases.T)
        sums = self.phrase_sums(source[1] - source[0], target[1] - target[0])
        sums[: self.indels] = values
        if self._gapped_pairs:
            tokens, owners = self._gapped_tokens
            sums[self._first_gapped :] = np.bincount(owners, values[tokens])
        return sums

    # Values for phrases, and spreading them over the matches.

    def phrase_tokens(self) -> tuple[np.ndarray, np.ndarray]:
        """The tokens of the source phrases and then the target phrases, and how many each has.

        The first is (longest phrase, phrases), counts through both texts, and repeats a shorter
        phrase's last token.
        """
        n, split = self.pair.shape[0], len(self.source_phrases)
        starts, ends = np.concatenate([self.source_phrases, self.target_phrases + n]).T
        sizes = ends - starts
        gapped = {
            row + side * split: np.array(tokens_in(parts)) + side * n
            for side, phrases in enumerate(self._phrase_parts)
            for row, parts in phrases.items()
        }
        for phrase, members in gapped.items():
            sizes[phrase] = len(members)
        tokens = np.minimum(starts + np.arange(sizes.max())[:, None], ends - 1)
        for phrase, members in gapped.items():
            tokens[:, phrase] = members.take(np.arange(len(tokens)), mode="clip")
        return tokens, sizes

    def pairwise(self, table: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """For each match, the table's value at its source phrase's row and target's column."""
        height, width = self._grid
        grid = table.take(columns[:width], axis=1).take(rows[:height], axis=0).ravel()
        if not len(self._extra_rows):
            return grid
        return np.concatenate([grid, table[rows[self._extra_rows], columns[self._extra_columns]]])

    def phrase_sums(self, source_values: np.ndarray, target_values: np.ndarray) -> np.ndarray:
        """For each match, its source phrase's value plus its target phrase's. Indels get 0."""
        height, width = self._grid
        sums = np.zeros(len(self))
        grid = sums[self.indels : self._grid_end].reshape(height, width)
        np.add(source_values[:height, None], target_values[:width], out=grid)
        if len(self._extra_rows):
            extra = source_values[self._extra_rows] + target_values[self._extra_columns]
            sums[self._grid_end :] = extra
        return sums

    # Finding candidates.

    @cached_property
    def singles(self) -> np.ndarray:
        """The candidate of each token pair, row by row. It needs a `max_phrase` of 1 or more."""
        n, m = self.pair.shape
        return (np.arange(n)[:, None] * self._grid[1] + np.arange(m) + self.indels).ravel()

    def matches_in(self, chosen: np.ndarray) -> np.ndarray:
        """Those of the ascending candidates that are not indels."""
        return chosen[chosen.searchsorted(self.indels) :]

    def phrase_matches_in(self, chosen: np.ndarray) -> np.ndarray:
        """Those of the ascending candidates that make more than one link."""
        matches = self.matches_in(chosen)
        rows, columns = self.phrases_of(matches)
        return matches[(rows >= self.pair.shape[0]) | (columns >= self.pair.shape[1])]

    def find(self, boxes: np.ndarray) -> np.ndarray:
        """The candidate for each row of (boxes, 4), or -1 where there is none."""
        starts, shorter = boxes[:, ::2], boxes[:, 1::2] - boxes[:, ::2] - 1
        # Before the phrases of one size stand all the shorter ones.
        phrases = starts + shorter * self.pair.shape - shorter * (shorter - 1) // 2
        found = self.indels + phrases[:, 0] * self._grid[1] + phrases[:, 1]
        outside = shorter.max(axis=1) >= self._grid_size
        found[outside] = -1
        if len(self._extra_codes):
            codes = self._codes(boxes)
            places = np.minimum(self._extra_codes.searchsorted(codes), len(self._extra_codes) - 1)
            known = self._extra_codes[places] == codes
            found[known] = self._grid_end + places[known]
        return found

    def find_parts(self, matches: Sequence[PhrasePair]) -> np.ndarray:
        """The candidate for each phrase pair, gapped or not, or -1 where there is none."""
        found = self.find(np.array(list(map(box_of, matches)), dtype=np.intp).reshape(-1, 4))
        numbers = {match: k for k, match in enumerate(self._gapped_pairs, self._first_gapped)}
        for place, match in enumerate(matches):
            if is_gapped(match):
                found[place] = numbers.get(match, -1)
        return found

    def linking(self, source_token: int, target_token: int) -> np.ndarray:
        """The candidates that link these two tokens."""
        table = np.zeros(self.pair.shape)
        table[source_token, target_token] = 1
        return np.flatnonzero(self.link_sums(table))

    def overlapping(self, chosen: np.ndarray) -> np.ndarray:
        """For each candidate, whether it shares a token with one of the ascending candidates."""
        taken = np.zeros(self.indels)
        taken[chosen[chosen < self.indels]] = 1
        taken[self.covered_tokens(self.matches_in(chosen))[0]] = 1
        return self.token_sums(taken) > 0

    # What some candidates hold.

    def parts_of(self, chosen: np.ndarray) -> list[PhrasePair]:
        """The source and target parts of ascending candidates. An absent side has none."""
        n, matches = self.pair.shape[0], self.matches_in(chosen)
        found: list[PhrasePair] = [
            (((k, k + 1),), ()) if k < n else ((), ((k - n, k - n + 1),))
            for k in chosen[: len(chosen) - len(matches)].tolist()
        ]
        return found + self._match_parts(matches)

    def _match_parts(self, matches: np.ndarray) -> list[PhrasePair]:
        first = self._first_gapped
        return [
            (((a, b),), ((c, d),)) if k < first else self._gapped_pairs[k - first]
            for k, (a, b, c, d) in zip(
                matches.tolist(), self.boxes_of(matches).tolist(), strict=True
            )
        ]

    def _has_gapped(self, matches: np.ndarray) -> bool:
        return bool(self._gapped_pairs) and matches.max(initial=-1) >= self._first_gapped

    def phrases_of(self, matches: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The matches' rows of `source_phrases` and of `target_phrases`."""
        rows, columns = np.divmod(matches - self.indels, max(self._grid[1], 1))
        if len(self._extra_rows):
            extra = matches >= self._grid_end
            rows[extra] = self._extra_rows[matches[extra] - self._grid_end]
            columns[extra] = self._extra_columns[matches[extra] - self._grid_end]
        return rows, columns

    def boxes_of(self, matches: np.ndarray) -> np.ndarray:
        """``spans[matches]``, without building `spans`."""
        rows, columns = self.phrases_of(matches)
        sides = self.source_phrases.T.take(rows, 1), self.target_phrases.T.take(columns, 1)
        return np.concatenate(sides).T

    def sizes_of(self, matches: np.ndarray) -> np.ndarray:
        """How many tokens each match takes from both texts."""
        sizes = self.boxes_of(matches) @ (-1, 1, -1, 1)
        if self._has_gapped(matches):
            gapped = matches >= self._first_gapped
            counts = np.bincount(self._gapped_tokens[1])
            sizes[gapped] = counts[matches[gapped] - self._first_gapped]
        return sizes

    def covered_tokens(self, matches: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The tokens of the matches, counted through both texts, and each one's match's place."""
        n = self.pair.shape[0]
        if not self._has_gapped(matches):
            tokens, ranges = range_members((self.boxes_of(matches) + (0, 0, n, n)).reshape(-1, 2))
            return tokens, ranges >> 1
        table = np.array(
            [
                (start + shift, end + shift, place)
                for place, match in enumerate(self._match_parts(matches))
                for parts, shift in zip(match, (0, n), strict=True)
                for start, end in parts
            ]
        )
        tokens, ranges = range_members(table[:, :2])
        return tokens, table[ranges, 2]

    def token_masks(self, matches: np.ndarray) -> list[int]:
        """Each match's tokens as bits, counted through both texts."""
        n = self.pair.shape[0]
        masks = [
            (1 << bottom) - (1 << top) | (1 << n + right) - (1 << n + left)
            for top, bottom, left, right in self.boxes_of(matches).tolist()
        ]
        if self._has_gapped(matches):
            for place in np.flatnonzero(matches >= self._first_gapped).tolist():
                tokens, _ = self.covered_tokens(matches[place : place + 1])
                masks[place] = sum(1 << token for token in tokens.tolist())
        return masks

    def links_of(self, matches: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The matches' links as places in a flat table of token pairs, and each one's match's."""
        if self._has_gapped(matches):
            boxes, owners = pieces(self._match_parts(matches))
        else:
            boxes, owners = self.boxes_of(matches), np.arange(len(matches))
        links, in_piece = piece_links(boxes, self.pair.shape[1])
        return links, owners[in_piece]

    def link_table(self, chosen: np.ndarray) -> np.ndarray:
        """(source tokens, target tokens): whether one of the ascending candidates links them."""
        table = np.zeros(self.pair.shape, dtype=bool)
        table.put(self.links_of(self.matches_in(chosen))[0], True)
        return table


def _box_sums(prefix: np.ndarray, *edges: np.ndarray) -> np.ndarray:
    top, bottom, left, right = edges
    return prefix[bottom, right] - prefix[bottom, left] - (prefix[top, right] - prefix[top, left])


def _longer_side(boxes: np.ndarray) -> np.ndarray:
    return np.maximum(boxes[:, 1] - boxes[:, 0], boxes[:, 3] - boxes[:, 2])


def _extend(phrases: np.ndarray, more: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Append the distinct rows of `more`, and say where each of its rows now is."""
    codes = more[:, 0] << 32 | more[:, 1]
    _, first, places = np.unique(codes, return_index=True, return_inverse=True)
    return np.asfortranarray(np.concatenate([phrases, more[first]])), places + len(phrases)
