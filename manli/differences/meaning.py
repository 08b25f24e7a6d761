"""The judge of a comparison."""

import logging

from manli.aligner import Aligner
from manli.errors import ResourceError
from manli.judges.choosing import JudgeChoice, judge_for, prepared
from manli.judges.protocol import Judge

logger = logging.getLogger("manli")


def judge_of_meaning(choice: JudgeChoice, aligner: Aligner) -> Judge:
    """If the default judge cannot be fetched, the rules stand in. A named one must be had."""
    try:
        return prepared(judge_for(choice, aligner))
    except ResourceError as error:
        if choice is not None:
            raise
        logger.warning("judging by rules alone, which call more rewordings changed: %s", error)
        return judge_for("rules", aligner)
