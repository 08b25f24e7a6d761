"""The teacher of the model `multilingual`: LaBSE's lower layers, unchanged but for rounding."""

import random
import warnings

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer
from translation_corpora import CONVENTIONS, convention, link_table

from manli.neural.translation.pair_arrays import pair_tables
from manli.training.scorer.loop import Schedule, link_loss, train_network
from manli.training.translation.grid import Grid
from manli.training.translation.lessons import padded
from manli.training.translation.likeness import Reading, likeness

NAME, REVISION = "sentence-transformers/LaBSE", "836121a0533e5664b21c7aacc5d22951f2b8b25b"
_LAYERS = (3, 6, 7)
_BATCH_SUBWORDS = 300


class _Evened(torch.nn.Module):
    """A product whose inputs are evened out first. Their outliers would not survive 8 bits."""

    def __init__(self, linear, largest):
        super().__init__()
        self.factors, self.bias = largest.clamp(min=largest.median()) ** -0.7, linear.bias
        self.linear = torch.nn.Linear(linear.in_features, linear.out_features, bias=False)
        self.linear.weight.data = linear.weight.data / self.factors

    def forward(self, values):
        values = values * self.factors
        sizes = values.amax(-1, keepdim=True).maximum(-values.amin(-1, keepdim=True))
        return self.linear(values.div_(sizes)).mul_(sizes).add_(self.bias)


class Teacher:
    def __init__(self, samples):
        """`samples` are sentences that show how large the activations get."""
        from transformers import BertModel

        self.tokenizer = Tokenizer.from_file(
            hf_hub_download(NAME, "tokenizer.json", revision=REVISION)
        )
        self.tokenizer.no_padding()
        self.model = BertModel.from_pretrained(
            NAME, revision=REVISION, num_hidden_layers=_LAYERS[-1], add_pooling_layer=False
        ).eval()
        self._round(samples)

    def _round(self, samples):
        products = {
            name: module
            for name, module in self.model.named_modules()
            if isinstance(module, torch.nn.Linear)
        }
        seen = {module: [] for module in products.values()}
        for module in seen:
            module.register_forward_pre_hook(
                lambda module, inputs: seen[module].append(inputs[0].abs().amax((0, 1)))
            )
        self.read(samples)
        for name, module in products.items():
            self.model.set_submodule(name, _Evened(module, torch.stack(seen[module]).amax(0)))
        rounding = {torch.nn.Linear: torch.ao.quantization.per_channel_dynamic_qconfig}
        with warnings.catch_warnings(action="ignore"):
            torch.ao.quantization.quantize_dynamic(self.model, rounding, inplace=True)

    @torch.no_grad()
    def read(self, sentences):
        """Each sentence's Reading. Those of one length run together, so nothing is padded."""
        by_length, readings = {}, {}
        for sentence in dict.fromkeys(sentences):
            encoded = self.tokenizer.encode(sentence.string)
            by_length.setdefault(len(encoded.ids), []).append((sentence, encoded))
        for length, group in by_length.items():
            size = max(1, _BATCH_SUBWORDS // length)
            for batch in (group[start : start + size] for start in range(0, len(group), size)):
                ids = torch.tensor([encoded.ids for _, encoded in batch])
                states = self.model(ids, output_hidden_states=True).hidden_states
                for k, (sentence, encoded) in enumerate(batch):
                    kept = [states[layer][k : k + 1] for layer in _LAYERS]
                    readings[sentence] = Reading(kept, _pooling(sentence, encoded.offsets))
        return readings

    def compare(self, pairs, known=None):
        """For each pair, its words' likeness and both sides' word vectors."""
        known = known or {}
        sides = [side for pair in pairs for side in (pair.source, pair.target) if side not in known]
        readings = known | self.read(sides)
        found = []
        for pair in pairs:
            source, target = readings[pair.source], readings[pair.target]
            arrays = likeness(source, target), source.words(), target.words()
            found.append(tuple(array[0].half() for array in arrays))
        return found


def _pooling(sentence, subwords):
    words, pieces = torch.tensor(sentence.offsets), torch.tensor(subwords)
    shared = (words[:, :1] < pieces[:, 1]) & (pieces[:, 0] < words[:, 1:])
    return (shared / shared.sum(1, keepdim=True).clamp(min=1))[None]


def teacher_grid(pairs, compared, epochs=6):
    """A grid that has learnt from gold links to read the teacher's likeness of words."""
    torch.manual_seed(0)
    rng, network = random.Random(0), torch.nn.ModuleDict({"grid": Grid(768, len(CONVENTIONS))})
    items = [
        (_grid_inputs(pair, arrays), link_table(pair), convention(pair))
        for pair, arrays in zip(pairs, compared, strict=True)
    ]
    plan = []
    for _ in range(epochs):
        items.sort(key=lambda item: len(item[1]) + 4 * rng.random())
        groups = [items[start : start + 12] for start in range(0, len(items), 12)]
        plan.append(rng.sample(groups, len(groups)))

    def loss(network, batch):
        inputs, links, conventions = zip(*batch, strict=True)
        own = _run(network["grid"], inputs)[range(len(batch)), conventions]
        return link_loss(own[:, None], padded(links, np.nan)[:, None])

    *_, (trained, _) = train_network(network, plan, loss, Schedule(head_rate=4e-3))
    return trained["grid"]


@torch.no_grad()
def teacher_links(grid, pairs, compared, mixture, shift):
    """For each pair, its links' probabilities, by a `mixture` of the CONVENTIONS' logits."""
    inputs, found = list(map(_grid_inputs, pairs, compared)), {}
    order = sorted(range(len(pairs)), key=lambda k: inputs[k][0].shape)
    for batch in (order[start : start + 8] for start in range(0, len(order), 8)):
        logits = _run(grid, [inputs[k] for k in batch])
        chances = (torch.einsum("c,pcnm->pnm", torch.tensor(mixture), logits) + shift).sigmoid()
        for k, own in zip(batch, chances.numpy(), strict=True):
            found[k] = own[tuple(map(slice, inputs[k][0].shape[1:]))].copy()
    return [found[k] for k in range(len(pairs))]


def _grid_inputs(pair, compared):
    alike, source, target = (array.numpy() for array in compared)
    return alike, pair_tables(pair.tokenised()), source, target


def _run(grid, inputs):
    alike, tables, source, target = map(padded, zip(*inputs, strict=True))
    mask = padded([np.ones_like(each[1][:1]) for each in inputs])
    return grid(alike, tables, (source, target), mask)
