"""One pass over the examples, with a checkpoint to go on from."""

import logging
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from manli.neural.judge.narrowing import first_trained
from manli.neural.judge.network import Subwords
from manli.text import Span
from manli.training.judge.network import JudgeNetwork, Reading

LABELS = {"entailment": [0], "neutral": [1], "contradiction": [2], "not_entailment": [1, 2]}

_BATCH = 8
_ADAPTER_RATE, _VERDICT_RATE, _WORD_RATE = 6e-4, 2e-4, 1e-3
_WARM_UP = 0.04
_STEPS_BETWEEN_CHECKPOINTS = 50
_FAULT_WEIGHT = 2.0

_log = logging.getLogger("manli")


class Lesson(NamedTuple):
    subwords: Subwords
    label: str
    """One of LABELS."""
    unsupported: Sequence[Span] | None
    """Characters of the claim, or None if nobody marked them."""


def train(
    network: JudgeNetwork,
    lessons: Sequence[Lesson],
    lower_layers: Callable[[Subwords], Reading],
    checkpoint: Path,
) -> None:
    rates = {"layers": _ADAPTER_RATE, "verdict": _VERDICT_RATE, "word": _WORD_RATE}
    groups = [
        {"params": [p for name, p in network.named_parameters() if name.startswith(prefix)]}
        for prefix in rates
    ]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01)
    done, steps = 0, -(-len(lessons) // _BATCH)
    if checkpoint.exists():
        done, weights, moments = torch.load(checkpoint)
        network.load_state_dict(weights)
        optimiser.load_state_dict(moments)
    losses = []
    for step in range(done, steps):
        share = (step + 1) / steps
        pace = min(share / _WARM_UP, 1, (1.02 - share) / 0.7)
        for group, rate in zip(optimiser.param_groups, rates.values(), strict=True):
            group["lr"] = rate * pace
        batch = lessons[step * _BATCH : (step + 1) * _BATCH]
        readings = [lower_layers(lesson.subwords) for lesson in batch]
        parts = loss_of(batch, *network(readings, first_trained(len(network.layers))))
        optimiser.zero_grad()
        parts.sum().backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        losses.append(parts.detach().numpy())
        if (step + 1) % _STEPS_BETWEEN_CHECKPOINTS == 0 or step + 1 == steps:
            _log.info("step %d of %d: losses %s", step + 1, steps, np.mean(losses, 0).round(3))
            losses.clear()
            draft = checkpoint.with_suffix(".partial")
            torch.save((step + 1, network.state_dict(), optimiser.state_dict()), draft)
            draft.replace(checkpoint)


def loss_of(batch: Sequence[Lesson], verdicts: Tensor, faults: Sequence[Tensor]) -> Tensor:
    """That of the verdicts, and that of the words."""
    chances = verdicts.log_softmax(1)
    of_verdicts, of_words = torch.zeros(()), torch.zeros(())
    for lesson, chance, logits in zip(batch, chances, faults, strict=True):
        of_verdicts = of_verdicts - chance[LABELS[lesson.label]].logsumexp(0)
        if lesson.unsupported is not None and len(logits):
            wanted = [
                float(any(a < end and start + 1 < b for a, b in lesson.unsupported))
                for start, end in lesson.subwords.offsets
            ]
            of_words = of_words + functional.binary_cross_entropy_with_logits(
                logits, torch.tensor(wanted)
            )
    return torch.stack([of_verdicts, _FAULT_WEIGHT * of_words]) / len(batch)
