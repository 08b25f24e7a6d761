"""Gradient descent on link labels, with an average of the weights along the way."""

import copy
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from manli._util.files import replace_file
from manli.neural.encoder.minilm import Encoder
from manli.training.scorer.examples import Example, batches, tensors
from manli.training.scorer.network import Network

_WARM_UP = 0.05
_AVERAGE_EVERY = 8
_AVERAGE_REACH = 0.1
"""The share of the run that the average mostly remembers."""


@dataclass(frozen=True)
class Schedule:
    encoder_rate: float = 1.5e-4
    head_rate: float = 2e-3
    batch_size: int = 8
    hidden_share: float = 0.0
    """Of the subwords, which keeps a long run from learning its sentences by heart."""
    seed: int = 0


def descend(
    network: Network,
    encoder: Encoder,
    epochs: Sequence[Sequence[Example]],
    schedule: Schedule,
    checkpoint: Path | None = None,
) -> Iterator[tuple[Network, float]]:
    """Train in place. After each epoch, yield the averaged network and the mean loss.

    A run that finds its `checkpoint` goes on from the last whole epoch.
    """
    rng = random.Random(schedule.seed)
    plan = [list(batches(examples, schedule.batch_size, rng)) for examples in epochs]
    steps = sum(map(len, plan))
    optimizer = _optimizer(network, schedule)
    rates = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / (_WARM_UP * steps), 1.05 - step / steps, 1)
    )
    average = copy.deepcopy(network).eval()
    pull = min(1.0, _AVERAGE_EVERY / (_AVERAGE_REACH * steps))
    state: list[Any] = [network, average, optimizer, rates]
    if checkpoint and checkpoint.exists():
        for holder, saved in zip(state, torch.load(checkpoint, weights_only=True), strict=True):
            holder.load_state_dict(saved)
    network.train()
    for number, epoch in enumerate(plan):
        if rates.last_epoch > sum(map(len, plan[:number])):
            continue
        torch.manual_seed(1000 * schedule.seed + number)
        losses = []
        for batch in epoch:
            arguments, labels = tensors(encoder, batch)
            if schedule.hidden_share:
                arguments[0][torch.rand(arguments[0].shape[:2]) < schedule.hidden_share] = 0
            with _fast_arithmetic():
                logits = network(*arguments)
            loss = link_loss(logits, labels)
            optimizer.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
            optimizer.step()
            rates.step()
            losses.append(loss.item())
            if (steps - rates.last_epoch) % _AVERAGE_EVERY == 0:
                with torch.no_grad():
                    for mean, now in zip(average.parameters(), network.parameters(), strict=True):
                        mean.lerp_(now, max(pull, min(1.0, _AVERAGE_EVERY / rates.last_epoch)))
        yield average, float(np.mean(losses))
        if checkpoint:
            with replace_file(checkpoint) as draft:
                torch.save([holder.state_dict() for holder in state], draft)


def link_loss(logits: Tensor, labels: Tensor) -> Tensor:
    """Cross-entropy, with short pairs weighing more per link, as they do in the scores."""
    known, labels = ~labels.isnan(), labels.nan_to_num()
    cells = functional.binary_cross_entropy_with_logits(logits, labels, reduction="none")
    return ((cells * known).sum((2, 3)) / (labels.sum((2, 3)) + 10)).mean()


def predict(network: Network, encoder: Encoder, examples: Sequence[Example]) -> list[np.ndarray]:
    """Each example's (2, rows, columns) logits."""
    order = sorted(range(len(examples)), key=lambda k: len(examples[k].inputs.subwords))
    found = {}
    for start in range(0, len(order), 8):
        batch = {k: examples[k] for k in order[start : start + 8]}
        with torch.no_grad(), _fast_arithmetic():
            logits = network(*tensors(encoder, list(batch.values()))[0]).numpy()
        for (k, example), grid in zip(batch.items(), logits, strict=True):
            found[k] = grid[:, : example.labels.shape[1], : example.labels.shape[2]]
    return [found[k] for k in range(len(examples))]


def _optimizer(network: Network, schedule: Schedule) -> torch.optim.Optimizer:
    pretrained, hints, new = [], [], []
    for name, parameter in network.named_parameters():
        if name.startswith("grid.") or name.endswith("steering"):
            new.append(parameter)
        elif "hints" in name:
            hints.append(parameter)
        else:
            pretrained.append(parameter)
    groups = [
        {"params": pretrained, "lr": schedule.encoder_rate},
        {"params": hints, "lr": schedule.head_rate / 5},
        {"params": new, "lr": schedule.head_rate},
    ]
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.02, fused=True)


def _fast_arithmetic() -> torch.autocast:
    """bfloat16 where the processor has it. Elsewhere it is emulated, and far slower."""
    native = getattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False)()
    return torch.autocast("cpu", torch.bfloat16, enabled=native)
