"""Decides which publication a citation is. Nothing here does I/O."""

from pubwatch.identity.copies import distinct
from pubwatch.identity.evidence import is_shared_paper
from pubwatch.identity.merging import merge
from pubwatch.identity.papers import Known

__all__ = ["Known", "distinct", "is_shared_paper", "merge"]
