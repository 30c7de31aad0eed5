"""Trace each of a page's keyword lists to the page in its group that supplied it."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from pubwatch.discovery.homepages.graph import NONE, Array, Graph
from pubwatch.discovery.homepages.groups import GroupModel
from pubwatch.discovery.homepages.records import Evidence
from pubwatch.discovery.keywords import Keywords


def trace_evidence(graph: Graph, pages: Array, model: GroupModel, keywords: Keywords) -> Iterator[tuple[Evidence, ...]]:
    """Yield for each page its own keyword lists, then one supplying page for each list that it gains."""
    rows = np.full(graph.size, NONE)
    rows[pages] = np.arange(len(pages))
    suppliers = np.full((len(pages), len(keywords.lists)), NONE, np.int32)
    vectors = graph.vectors.copy()
    for receivers, senders, mask in model.flows(graph, keywords):
        gained = graph.vectors[senders] & mask & ~vectors[receivers] * (rows[receivers] != NONE)
        receivers, senders, gained = (column[gained != 0] for column in (receivers, senders, gained))
        links, bits = np.nonzero(gained[:, None] >> np.arange(len(keywords.lists)) & 1)
        suppliers[rows[receivers[links]], bits] = senders[links]
        np.bitwise_or.at(vectors, receivers, gained)
    names = lru_cache(maxsize=4096)(keywords.names)
    for page, row in zip(pages.tolist(), suppliers, strict=True):
        supplied = {page: graph.sketches[page].vector}
        for bit, supplier in enumerate(row.tolist()):
            if supplier != NONE:
                supplied[supplier] = supplied.get(supplier, 0) | 1 << bit
        yield tuple([Evidence(graph.sketches[index].url, names(bits)) for index, bits in supplied.items() if bits])
