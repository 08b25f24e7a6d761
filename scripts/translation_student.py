"""The scorer of the model `multilingual`: pruned from the published encoder, and then trained."""

import random
from functools import partial

import numpy as np
import torch
from translation_corpora import CONVENTIONS, convention, link_table

from manli.core.pair import Pair
from manli.neural.translation.pair_arrays import pair_arrays
from manli.neural.translation.weights import published_weights
from manli.parsing.scripts import UNSPACED
from manli.text import Tokens
from manli.training.scorer.loop import Schedule, train_network
from manli.training.translation.lessons import TranslationLesson, batches, translation_loss
from manli.training.translation.network import SubwordEncoder, TranslationNetwork

LAYERS, NEURONS = 5, 768
_PUBLISHED_NEURONS = 1536
_RIDGE = 0.05
_EPOCHS = 10
_PASSES = {"cs": 1, "sv": 2, "fr": 1, "es pt": 3, "teacher": 1.6}
_UNRELATED, _JOINED = 30, 25
"""In each epoch: pairs that are no translations, and pairs with a sentence too many."""


@torch.no_grad()
def pruned(encoder, pairs):
    """Keep the neurons that add most, and let them stand in for the rest by least squares."""
    every = np.tile(np.arange(_PUBLISHED_NEURONS), (LAYERS, 1))
    whole = SubwordEncoder(published_weights(encoder.arrays, every), every).eval()
    seen = {layer.narrow: [] for layer in whole.layers}
    for narrow in seen:
        narrow.register_forward_pre_hook(lambda module, inputs: seen[module].append(inputs[0][0]))
    for pair in pairs:
        arrays = pair_arrays(pair.tokenised(), encoder.subwords)
        whole(
            torch.tensor(encoder.embeddings[None, arrays.subwords]),
            torch.tensor(arrays.places[None]),
        )
    kept, refitted = [], {}
    for number, (narrow, parts) in enumerate(seen.items()):
        values = torch.cat(parts)
        means, gram, out = values.mean(0), values.T.cov(), narrow.weight
        best = (gram.diag() * out.square().sum(1)).topk(NEURONS).indices.sort().values
        own = gram[best][:, best]
        ridge = _RIDGE * own.diag().mean() * torch.eye(NEURONS)
        weight = torch.linalg.solve(own + ridge, gram[best] @ out + ridge @ out[best])
        kept.append(best.numpy())
        refitted[f"layers.{number}.narrow.weight"] = weight.numpy()
        bias = narrow.bias + means @ out - means[best] @ weight
        refitted[f"layers.{number}.narrow.bias"] = bias.numpy()
    kept = np.array(kept)
    return SubwordEncoder(published_weights(encoder.arrays, kept) | refitted, kept)


def student(start, teacher_grid):
    """It takes over the teacher's grid, but for what reads the teacher's own word vectors."""
    network = TranslationNetwork(start, len(CONVENTIONS))
    taken = {name: value for name, value in teacher_grid.items() if name != "word.weight"}
    network.grid.load_state_dict(taken, strict=False)
    return network


def training(network, encoder, gold, taught, checkpoint):
    """`taught` holds pairs, each with the teacher's probabilities. Yields after each epoch."""
    rng = random.Random(0)
    linked = [(pair, link_table(pair)) for pair in gold] + list(taught)
    epochs = [[] for _ in range(_EPOCHS)]
    for name, passes in _PASSES.items():
        own = [item for item in linked if CONVENTIONS[convention(item[0])] == name]
        order = [item for _ in range(int(passes) + 1) for item in rng.sample(own, len(own))]
        count = round(passes * len(own))
        for number, (pair, links) in enumerate(order[:count]):
            epochs[number * _EPOCHS // count].append(_varied(pair, links, rng))
    plan = []
    for epoch in epochs:
        epoch += list(_mismatched(epoch, rng))
        lessons = [
            TranslationLesson(
                pair_arrays(Pair(Tokens.join(source), Tokens.join(target)), encoder.subwords), *rest
            )
            for source, target, *rest in epoch
        ]
        plan.append(batches(lessons, rng))
    loss = partial(translation_loss, embeddings=encoder.embeddings)
    return train_network(network, plan, loss, Schedule(1.5e-4, 1.5e-3), checkpoint)


def _varied(pair, links, rng):
    """Users' texts also come in lower case, and Chinese as single characters."""
    source, target = pair.source.tokens, pair.target.tokens
    if rng.random() < 0.1:
        source, target = ([token.lower() for token in side] for side in (source, target))
    if pair.corpus in ("zho", "jpn") and rng.random() < 0.12:
        parts = [list(token) if UNSPACED.fullmatch(token) else [token] for token in target]
        target = [part for some in parts for part in some]
        links = links.repeat(list(map(len, parts)), axis=1)
    return source, target, links, convention(pair) % len(CONVENTIONS)


def _mismatched(epoch, rng):
    """The teacher's pairs come from one text, so a stranger is taken from a gold corpus."""
    teacher = CONVENTIONS.index("teacher")
    short = [item for item in epoch if len(item[0]) < 22]
    news, others = ([item for item in short if (item[3] == teacher) == want] for want in (1, 0))
    for number in range(_UNRELATED + _JOINED if news and others else 0):
        (source, target, links, _), extra = rng.choice(news), rng.choice(others)[0]
        blank = np.zeros((len(extra), len(target)), np.float32)
        if number < _UNRELATED:
            yield extra, target, blank, teacher
        elif number % 2:
            yield source + extra, target, np.concatenate([links, blank]), teacher
        else:
            yield extra + source, target, np.concatenate([blank, links]), teacher


@torch.no_grad()
def with_two_outputs(network, mixtures, shifts):
    """For sure and for possible links: each a mixture of the CONVENTIONS, and a shift."""
    state, mixtures = network.grid.state_dict(), torch.tensor(mixtures)
    state["own.weight"] = torch.tensordot(mixtures, state["own.weight"], 1)
    # A bias counts twice, as itself and as its mirror image.
    state["own.bias"] = mixtures @ state["own.bias"] + torch.tensor(shifts) / 2
    mixed = TranslationNetwork(network.encoder, 2)
    mixed.grid.load_state_dict(state)
    return mixed.eval()
