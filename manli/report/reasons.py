"""An edit's reasons in plain words: its dozens of features, summed under a few topics."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

_MOST_TOPICS = 4
_SMALLEST_SHOWN = 0.005  # Less would be shown as 0.00.

# The first pattern that matches a feature's whole name gives its topic. Most features end in the
# name of a table of token pairs, after the kind of words or the part of a phrase that they weigh.
_TOPICS = {
    r"scorer:gap_.*": "The network’s best link for this word",
    r"scorer:.*": "The network’s reading of both texts",
    r"pointer:.*": "A paraphrase that the pointer proposed",
    r"correction:.*": "A correction that this model was taught",
    r"gapped:.*": "The gap in the phrase",
    r"joint:.*": "Agreement with the links around it",
    r"spelling: the same date.*": "The same date or number",
    r"spelling:(same|other)_digits": "The value of a number",
    r"spelling:\w+": "Spelling and abbreviation",
    r"size:.*": "The phrases’ size and shape",
    r"order:.*": "The order of repeated words",
    r"(DEL|INS)( \w+)?": "Leaving a word of this kind unlinked",
    r"(.*: )?(same_word|same_lemma)|EQ( word .*| phrase| size)?|equal [\w ]+": "The same word",
    r"(.*: )?(same|other)_number": "The value of a number",
    r"(.*: |SUB )?(spelling|prefix|contained|shortened|(in_)?(acronym|compound))": (
        "Spelling and abbreviation"
    ),
    r"(.*: |SUB )?(synonym|hypernym|hyponym|antonym|derivation|kin|similarity|in_multiword)"
    r"|WordNet phrase|best similarity": "Related meanings in WordNet",
    r"(.*: )?match|(unlike|related|similar) words": "How alike the words are overall",
    r"(.*: )?((second_)?(left|right)|before|after|crossed)|\w+ neighbours": (
        "Matching words nearby"
    ),
    r"(.*: )?(heads|children|siblings|grandparents|head_and_\w+|(\w+_)?same_relation)|role .*": (
        "The words’ roles in their sentences"
    ),
    r"(.*: )?(distortion|drift)": "Position in the two texts",
    r"(.*: )?(belief|(source|target)_(elsewhere|repeats))": "How it compares with other matches",
    r"(.*: )?(same_class|same_tag|both_names)|SUB( \w+ with \w+)?|function words"
    r"|words of one class": "Parts of speech",
    r"((source|target) )?phrase\b.*|SUB size|not constituents": "The phrases’ size and shape",
}


@lru_cache(maxsize=4096)
def topic_of(feature: str) -> str:
    """A feature that is not manli's own, such as a plugin's, is a topic by itself."""
    matching = (topic for pattern, topic in _TOPICS.items() if re.fullmatch(pattern, feature))
    return next(matching, feature)


def main_reasons(reasons: Iterable[tuple[str, float]]) -> list[tuple[str, float]]:
    """The weightiest topics with their parts of the score, and then the sum of the others."""
    parts: dict[str, float] = defaultdict(float)
    for feature, part in reasons:
        parts[topic_of(feature)] += part
    ranked = sorted(parts.items(), key=lambda item: -abs(item[1]))
    if len(ranked) > _MOST_TOPICS + 1:
        rest = sum(part for _, part in ranked[_MOST_TOPICS:])
        ranked[_MOST_TOPICS:] = [("Everything else", rest)]
    return ranked[:1] + [item for item in ranked[1:] if abs(item[1]) >= _SMALLEST_SHOWN]
