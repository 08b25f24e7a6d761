"""Naming a part that cannot be compared as text."""

from hashlib import sha256

from manli.documents.tree import Attachment


def attachment(kind: str, name: str, *contents: bytes) -> Attachment:
    digest = sha256()
    for content in contents:
        digest.update(content)
    return Attachment(kind, " ".join(name.split())[:100], digest.hexdigest()[:16])
