"""Size limits, checked before any costly work."""

from dataclasses import dataclass

from manli._util import arguments
from manli.errors import LimitError


@dataclass(frozen=True)
class Limits:
    """The largest input accepted. The defaults keep every model under 4 GB."""

    max_tokens: int = 5_000
    max_token_pairs: int = 1_000_000
    max_record_bytes: int = 4_000_000
    max_nesting: int = 64
    max_unpacked_bytes: int = 100_000_000

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            arguments.number(name, value, 0)

    def check_pair(self, source_tokens: int, target_tokens: int) -> None:
        for side, count in (("source", source_tokens), ("target", target_tokens)):
            if count > self.max_tokens:
                raise LimitError(
                    f"the {side} has {count:,} tokens or more, past the limit of "
                    f"{self.max_tokens:,}; split it or raise --max-tokens"
                )
        if source_tokens * target_tokens > self.max_token_pairs:
            raise LimitError(
                f"{source_tokens:,} by {target_tokens:,} tokens is past the limit of "
                f"{self.max_token_pairs:,} token pairs; split the texts or raise --max-token-pairs"
            )
