"""The paper's chunk embeddings: an LSTM that maps a dictionary's definitions to their words."""

import logging
import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from manli.neural.encoder import Encoder
from manli.neural.pointer.chunks import Chunks
from manli.neural.pointer.embeddings import WordVectors, units

Definition = tuple[str, Sequence[str]]
"""A word and the tokens of its definition."""

_HIDDEN = 128
_BATCH = 128
_SHARPNESS = 20
_log = logging.getLogger("manli")


@dataclass(frozen=True)
class GlossLstm:
    """An LSTM that learned to map definitions to their words (Hill et al. 2016)."""

    weights: Mapping[str, np.ndarray]

    def __call__(self, words: WordVectors, chunks: Chunks) -> np.ndarray:
        weights = self.weights
        inputs = units(words.alone) @ weights["input"] + weights["bias"]
        # Chunks with the same start share one run.
        starts, runs = np.unique(chunks.starts, return_inverse=True)
        state, memory = np.zeros((2, len(starts), len(weights["state"])), dtype=inputs.dtype)
        found, sizes = np.zeros((len(chunks), state.shape[1])), chunks.sizes
        for step in range(sizes.max(initial=0)):
            gates = inputs[np.minimum(starts + step, len(inputs) - 1)] + state @ weights["state"]
            write, keep, _, show = np.split(0.5 + 0.5 * np.tanh(gates / 2), 4, axis=1)
            memory = keep * memory + write * np.tanh(np.split(gates, 4, axis=1)[2])
            state = show * np.tanh(memory)
            found[sizes == step + 1] = state[runs[sizes == step + 1]]
        return units(found @ weights["output"])


def train_gloss_lstm(
    definitions: Sequence[Definition], encoder: Encoder, *, epochs: int = 2, seed: int = 0
) -> dict[str, np.ndarray]:
    """The weights of a GlossLstm. Each definition learns to pick its word from its batch."""
    torch.manual_seed(seed)
    rng, width = random.Random(seed), encoder.embeddings.shape[1]
    words = sorted({token for word, tokens in definitions for token in (word, *tokens)})
    numbers = {word: number for number, word in enumerate(words)}
    means = [encoder.embeddings[list(pieces)].mean(0) for pieces in encoder.subwords(words)]
    table = functional.normalize(torch.tensor(np.array(means)))
    lstm, output = nn.LSTM(width, _HIDDEN, batch_first=True), nn.Linear(_HIDDEN, width, bias=False)
    optimizer = torch.optim.Adam([*lstm.parameters(), *output.parameters()], 5e-3)
    by_length: dict[int, list[list[int]]] = {}
    for word, tokens in rng.sample(definitions, len(definitions)):
        by_length.setdefault(len(tokens), []).append([numbers[each] for each in (word, *tokens)])
    batches = [batch for rows in by_length.values() for batch in torch.tensor(rows).split(_BATCH)]
    for epoch in range(1, epochs + 1):
        losses = []
        for batch in rng.sample(batches, len(batches)):
            found = functional.normalize(output(lstm(table[batch[:, 1:]])[0][:, -1]))
            logits = _SHARPNESS * found @ table[batch[:, 0]].T
            loss = functional.cross_entropy(logits, torch.arange(len(batch)))
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
            losses.append(loss.item())
        _log.info("gloss epoch %d: loss %.3f", epoch, np.mean(losses))
    state: dict[str, Tensor] = lstm.state_dict()
    return {
        "input": state["weight_ih_l0"].T.numpy(),
        "state": state["weight_hh_l0"].T.numpy(),
        "bias": (state["bias_ih_l0"] + state["bias_hh_l0"]).numpy(),
        "output": output.weight.detach().T.numpy(),
    }
