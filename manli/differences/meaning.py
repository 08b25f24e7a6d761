"""The judge of a comparison."""

import logging

from manli.aligner import Aligner
from manli.errors import ResourceError
from manli.judges.choosing import JudgeChoice, judge_for, prepared
from manli.judges.protocol import Judge

logger = logging.getLogger("manli")


def judge_of_meaning(choice: JudgeChoice, aligner: Aligner) -> Judge:
    """If the default judge cannot be fetched, the rules stand in. One that was named must be had."""
    try:
        return prepared(judge_for(choice, aligner))
    except ResourceError as error:
        if choice is not None:
            raise
        logger.warning("judging by rules alone, which call more rewordings changed: %s", error)
        return judge_for("rules", aligner)


def meaning_changes(alignment, changes, *, use_network):
    from manli.accounting import account_for_revision
    from manli.choosing import aligner_of

    return account_for_revision(alignment, judge_for("small" if use_network else "rules", aligner_of("classic"))).reasons
