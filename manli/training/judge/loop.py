"""One pass over the lessons, with a checkpoint to go on from, and the logits that it leads to."""

import logging
import random
from collections.abc import Sequence
from pathlib import Path

import torch

from manli.neural.judge.network import Logits, Subwords
from manli.training.judge.batches import Lesson, batch_of, grouped
from manli.training.judge.losses import losses_of
from manli.training.judge.network import JudgeNetwork

_SUBWORDS_ASKED_AT_ONCE = 4_000
_HEAD_RATES = {"verdict": 2e-4, "words": 1e-3, "needs": 1e-3}
_WARM_UP = 0.04
_BREADTHS = 0.8, 2.0
"""It learns with any breadth between these, so that one can be chosen afterwards."""
_UNCUT_AT_FIRST, _UNCUT_EVERY = 0.05, 8
"""Only from a step that reads all the evidence can the cuts learn what is needed."""
_DROPOUT_IF_NEVER_CUT = 0.1
_STEPS_BETWEEN_CHECKPOINTS = 50

_log = logging.getLogger("manli")


def train(
    network: JudgeNetwork,
    lessons: Sequence[Lesson],
    rate: float,
    checkpoint: Path,
    subwords: int,
    narrows: bool,
) -> None:
    """`rate` is the adapters', and `subwords` the size of a batch."""
    rates = {"layers": rate} | _HEAD_RATES
    groups = [{"params": network.get_submodule(name).parameters()} for name in rates]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    batches, done = grouped([lesson.subwords for lesson in lessons], subwords), 0
    if checkpoint.exists():
        done, weights, moments = torch.load(checkpoint, map_location=network.device)
        network.load_state_dict(weights)
        optimiser.load_state_dict(moments)
    (least, most), losses = _BREADTHS, []
    for step in range(done, len(batches)):
        share = (step + 1) / len(batches)
        pace = min(share / _WARM_UP, 1, (1.02 - share) / 0.7)
        for group, full in zip(optimiser.param_groups, rates.values(), strict=True):
            group["lr"] = full * pace
        taken = [lessons[number] for number in batches[step]]
        batch = batch_of([lesson.subwords for lesson in taken], network.device)
        if narrows and share > _UNCUT_AT_FIRST and step % _UNCUT_EVERY:
            outputs = network(batch, least * (most / least) ** random.Random(step).random())
        else:
            outputs = network(batch, None, 0 if narrows else _DROPOUT_IF_NEVER_CUT)
        # A batch of long pairs has few, and none of them should count more for that.
        parts = losses_of(taken, outputs) * len(batches) / len(lessons)
        optimiser.zero_grad()
        parts.sum().backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        losses.append(parts.detach())
        if (step + 1) % _STEPS_BETWEEN_CHECKPOINTS == 0 or step + 1 == len(batches):
            means = torch.stack(losses).mean(0).cpu().numpy().round(3)
            _log.info("%s, step %d of %d: loss %s", checkpoint.stem, step + 1, len(batches), means)
            losses.clear()
            draft = checkpoint.with_suffix(".partial")
            torch.save((step + 1, network.state_dict(), optimiser.state_dict()), draft)
            draft.replace(checkpoint)


@torch.no_grad()
def logits_of(
    network: JudgeNetwork, pairs: Sequence[Subwords], breadth: float | None = None
) -> list[Logits]:
    found = {}
    for numbers in grouped(pairs, _SUBWORDS_ASKED_AT_ONCE):
        outputs = network(batch_of([pairs[number] for number in numbers], network.device), breadth)
        verdicts, faults = outputs.verdicts.cpu().numpy(), outputs.faults.cpu().numpy()
        for row, number in enumerate(numbers):
            pair = pairs[number]
            found[number] = Logits(verdicts[row], faults[row, : len(pair.offsets)], pair)
    return [found[number] for number in range(len(pairs))]
