"""Gradient descent with an average of the weights along the way."""

import copy
import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from manli._util.files import replace_file

Batch = TypeVar("Batch")
Trained = TypeVar("Trained", bound=nn.Module)

_NEW_PARTS = ("grid.", "relation_head.", "tagger.", "phrase_words.")
_log = logging.getLogger("manli")
_REPORT_EVERY = 100
_WARM_UP = 0.05
_AVERAGE_EVERY = 8
_AVERAGE_REACH = 0.1
"""The share of the run that the average mostly remembers."""


@dataclass(frozen=True)
class Schedule:
    encoder_rate: float = 1.5e-4
    head_rate: float = 2e-3
    seed: int = 0


def train_network(
    network: Trained,
    plan: Sequence[Sequence[Batch]],
    loss_of: Callable[[Trained, Batch], Tensor],
    schedule: Schedule,
    checkpoint: Path | None = None,
) -> Iterator[tuple[Trained, float]]:
    """Train in place on `plan`, a list of batches for each epoch.

    After each epoch, yield the averaged network and the mean loss. A run that finds its
    `checkpoint` goes on from the last whole epoch.
    """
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
            with fast_arithmetic():
                loss = loss_of(network, batch)
            optimizer.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
            optimizer.step()
            rates.step()
            losses.append(loss.item())
            if len(losses) % _REPORT_EVERY == 0:
                _log.debug("step %d of %d: loss %.4f", rates.last_epoch, steps, np.mean(losses))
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


def _optimizer(network: nn.Module, schedule: Schedule) -> torch.optim.Optimizer:
    pretrained, hints, new = [], [], []
    for name, parameter in network.named_parameters():
        if not parameter.requires_grad:
            continue
        if name.startswith(_NEW_PARTS) or name.endswith("steering"):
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


def fast_arithmetic() -> torch.autocast:
    """bfloat16 where the processor has it. Elsewhere it is emulated, and far slower."""
    native = getattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False)()
    return torch.autocast("cpu", torch.bfloat16, enabled=native)
