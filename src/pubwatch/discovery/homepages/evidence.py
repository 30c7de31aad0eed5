"""Which page of its group supplied each keyword list that a page has."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from pubwatch.discovery.homepages.graph import NONE, Array, Graph
from pubwatch.discovery.homepages.groups import GroupModel
from pubwatch.discovery.homepages.records import Evidence
from pubwatch.discovery.keywords import Keywords


def evidence_for(graph: Graph, pages: Array, model: GroupModel, keywords: Keywords) -> Iterator[tuple[Evidence, ...]]:
    """For each of these pages, its own lists, and then for each list that it lacks one page that has it."""
    rows = np.full(graph.size, NONE)
    rows[pages] = np.arange(len(pages))
    suppliers = np.full((len(pages), len(keywords.lists)), NONE, np.int32)
    vectors = graph.vectors.copy()
    for takers, givers, mask in model.flows(graph, keywords):
        gained = graph.vectors[givers] & mask & ~vectors[takers] * (rows[takers] != NONE)
        takers, givers, gained = (column[gained != 0] for column in (takers, givers, gained))
        links, bits = np.nonzero(gained[:, None] >> np.arange(len(keywords.lists)) & 1)
        suppliers[rows[takers[links]], bits] = givers[links]
        np.bitwise_or.at(vectors, takers, gained)
    names = lru_cache(maxsize=4096)(keywords.names)
    for page, row in zip(pages.tolist(), suppliers, strict=True):
        supplied = {page: graph.sketches[page].vector}
        for bit, supplier in enumerate(row.tolist()):
            if supplier != NONE:
                supplied[supplier] = supplied.get(supplier, 0) | 1 << bit
        yield tuple([Evidence(graph.sketches[at].url, names(bits)) for at, bits in supplied.items() if bits])
