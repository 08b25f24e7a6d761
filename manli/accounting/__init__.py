"""The edits between two aligned texts, each with what accounts for it. `check` and `diff` share it.

An edit is accounted for by its letters, by a fact or by a judge. Otherwise it is a finding.
"""

from manli.accounting.entries import Account, Entry
from manli.accounting.revisions import account_for_revision

__all__ = ["Account", "Entry", "account_for_revision"]
