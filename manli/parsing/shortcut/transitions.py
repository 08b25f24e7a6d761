"""The arc-eager system of spaCy's parser, which can undo a choice (Honnibal and Johnson 2015)."""

from collections.abc import Generator

SHIFT, REDUCE, LEFT, RIGHT, BREAK = (1 << place for place in range(5))
ANY_MOVE = SHIFT | REDUCE | LEFT | RIGHT | BREAK
NO_TOKEN = 0
CONTEXT_TOKENS = 8

Action = tuple[int, str]
"""A move, and the relation that it gives."""
Question = tuple[int, ...]
"""The CONTEXT_TOKENS tokens that the choice of an action depends on, and the allowed moves."""
Walk = Generator[Question, Action, None]


class Forest:
    """The trees of several sentences, whose tokens are numbered through from 1."""

    def __init__(self, tokens: int) -> None:
        self.heads = [NO_TOKEN] * (tokens + 1)
        self.relations = ["ROOT"] * (tokens + 1)
        self._leftmost = self.heads.copy()
        self._rightmost = self.heads.copy()
        self._sibling_before = self.heads.copy()

    def walk(self, sentence: range) -> Walk:
        """Build one sentence's tree, asking for an action wherever there is a choice."""
        heads, relations, sibling_before = self.heads, self.relations, self._sibling_before
        leftmost, rightmost = self._leftmost, self._rightmost
        # Both are read from the end, and are padded so that looking past the last token is safe.
        stack, buffer = [NO_TOKEN] * 3, [NO_TOKEN, NO_TOKEN, *reversed(sentence)]
        starts: set[int] = set()
        put_back: set[int] = set()
        while True:
            top, front, second = stack[-1], buffer[-1], buffer[-2]
            if not front:
                if not top:
                    return
                allowed = REDUCE
            elif not top:
                allowed = SHIFT
            elif front in starts:
                allowed = REDUCE
            elif second and front not in put_back:
                allowed = SHIFT | REDUCE | LEFT | RIGHT
            else:
                allowed = REDUCE | LEFT | RIGHT
            if second == front + 1 and second not in starts:
                allowed |= BREAK
            if allowed in (SHIFT, REDUCE):
                move, relation = allowed, ""
            else:
                move, relation = yield (
                    front, second, top, stack[-2], stack[-3],
                    leftmost[front], leftmost[top], rightmost[top], allowed,
                )  # fmt: skip
            if move == SHIFT:
                stack.append(buffer.pop())
            elif move == REDUCE:
                stack.pop()
                if stack[-1] and not heads[top]:
                    buffer.append(top)
                    put_back.add(top)
            elif move == LEFT:
                if heads[top]:
                    rightmost[heads[top]] = sibling_before[top]
                heads[top], relations[top], leftmost[front] = front, relation, stack.pop()
                put_back.discard(front)
            elif move == RIGHT:
                heads[front], relations[front] = top, relation
                sibling_before[front], rightmost[top] = rightmost[top], front
                stack.append(buffer.pop())
            else:
                starts.add(second)
