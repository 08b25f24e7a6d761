"""How the perceptron's weights are trained for the model `multilingual`."""

from manli.formats.records import Record
from manli.model import Model, Scoring
from manli.training import Settings
from manli.training.fitting import Fold, fit

# The scorer alone is a good aligner, so the perceptron starts from it and takes small steps.
SETTINGS = Settings(epochs=4, rate=0.003, margin=2, miss_cost=3)
START = Scoring(
    ("links", "forms"),
    weights={"scorer:sure_logit": 1.0},
    scorer="translation",
    gaps=True,
    language="any",
)


def weighed(scorer, pairs, settings=SETTINGS):
    """`scorer` has not seen the pairs, or the weights would trust it too far."""
    records = [
        Record(str(number), pair.tokenised().source, pair.tokenised().target, pair.sure)
        for number, pair in enumerate(pairs)
        if not pair.possible
    ]
    return fit(Model(START, parts={"scorer": scorer}), [Fold(records)], settings)
