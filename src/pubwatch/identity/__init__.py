"""Decides which publication a citation is, and whose. Nothing here does I/O."""

from pubwatch.identity.features import Features
from pubwatch.identity.grouping import Member, distinct, join_groups
from pubwatch.identity.merging import merge
from pubwatch.identity.relation import Relation, Situation, relate

__all__ = ["Features", "Member", "Relation", "Situation", "distinct", "join_groups", "merge", "relate"]
