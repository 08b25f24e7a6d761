"""Carrying labels from texts to their translations: spaCy's documents, and files of labels."""

from manli.labels.docs import ProjectedDoc, project_doc, project_docs
from manli.labels.sentences import Placement

__all__ = ["Placement", "ProjectedDoc", "project_doc", "project_docs"]
