"""Features from a page's neighbours: the pages that it links to, that link to it, and that share its folder."""

from collections.abc import Hashable, Iterable, Iterator

import numpy as np

from pubwatch.discovery.homepages.features import OWNER_CUES, PERSON_CUES
from pubwatch.discovery.homepages.graph import NONE, Array, Edges, Graph
from pubwatch.discovery.homepages.links import Anchor
from pubwatch.discovery.homepages.method import DEFAULT_GROUP_MODEL
from pubwatch.discovery.homepages.paths import path_segments
from pubwatch.discovery.homepages.terms import unpack_bits
from pubwatch.discovery.keywords import researcher_keywords, tokenise

#: The score of a missing neighbour.
ABSENT = -12.0
#: The content score of a page that the first stage scored too low for parsing.
UNREAD_SCORE = -6.0


def group_features(graph: Graph) -> Array:
    """Return features for the first stage: the keyword lists that each page gains from its group."""
    gained = DEFAULT_GROUP_MODEL.propagate(graph, researcher_keywords()) & ~graph.vectors
    return unpack_bits(gained, len(researcher_keywords().lists)).astype(np.float32)


def own_features(graph: Graph, pages: Array) -> Array:
    """Return a row of each page's own features. The sketches of these pages must have features."""
    sketches = [graph.sketches[page] for page in pages.tolist()]
    content = np.frombuffer(b"".join(sketch.features for sketch in sketches), np.float32).reshape(len(pages), -1)
    position = [(each.score, each.address.is_entry, len(path_segments(each.address))) for each in sketches]
    return np.hstack([np.array(position, np.float32), content])


def neighbour_features(graph: Graph, pages: Array) -> Array:
    """Return a row for each page. Only the neighbours' own scores are used, so the time is linear in the links."""
    scores = np.array([sketch.score for sketch in graph.sketches], np.float32)
    kinds = (_by_link, _by_anchor, _by_folder, _by_likeness)
    columns = [column[pages] for kind in kinds for column in kind(graph, scores)]
    return np.hstack([np.stack(columns, 1, dtype=np.float32), group_features(graph)[pages]])


def _link_masks(links: Edges) -> Iterator[Array]:
    """Yield masks for the links within a folder, downwards, upwards and across."""
    yield from (links.down == 0, links.down > 0, links.up > 0, (links.down == NONE) & (links.up == NONE))


def _by_link(graph: Graph, scores: Array) -> Iterator[Array]:
    """Yield, for each kind and direction of link, their count and how far the best neighbour outscores the page."""
    counts, best = np.zeros((8, graph.size), np.float32), np.full((8, graph.size), ABSENT, np.float32)
    for links in graph.links:
        for kind, chosen in enumerate(_link_masks(links)):
            source, target = links.source[chosen], links.target[chosen]
            for row, (pages, others) in enumerate([(source, target), (target, source)], 2 * kind):
                counts[row] += np.bincount(pages, minlength=graph.size)
                np.maximum.at(best[row], pages, scores[others])
    yield from (*counts, *(best - scores), best[::2].max(0) - scores, best[1::2].max(0) - scores)


def _by_anchor(graph: Graph, scores: Array) -> Iterator[Array]:
    """Yield, for each kind of anchor text, its share of in-links, its count of out-links and their best score."""
    total = np.ones(graph.size) + sum(np.bincount(links.target, minlength=graph.size) for links in graph.links)
    for anchor in Anchor:
        inward, outward = np.zeros((2, graph.size), np.float32)
        best = np.full(graph.size, ABSENT, np.float32)
        for links in graph.links:
            chosen = links.anchor & anchor.value > 0
            np.maximum.at(best, links.source[chosen], scores[links.target[chosen]])
            inward += np.bincount(links.target[chosen], minlength=graph.size)
            outward += np.bincount(links.source[chosen], minlength=graph.size)
        yield from (inward / total, outward, best)


def _by_folder(graph: Graph, scores: Array) -> Iterator[Array]:
    """Yield features of the entry pages on a page's path, and of its peers. An entry page's peers are one folder up."""
    pages = np.arange(graph.size)
    home = np.where(graph.entry[graph.folder] == pages, graph.parent[graph.folder], graph.folder)
    for folders in (home, graph.parent[home], graph.root[graph.folder]):
        entry = graph.entry[folders]
        yield np.where((entry == NONE) | (entry == pages), ABSENT, scores[entry])
    for groups in (graph.folder, np.where(home == NONE, graph.folder, home), graph.root[graph.folder]):
        yield from _group_statistics(groups, scores)


def _by_likeness(graph: Graph, scores: Array) -> Iterator[Array]:
    """Yield features of the site's pages that name the same person, that translate a page, and that are its siblings.

    Of the pages that name a person, the homepage is the best and the shallowest, and says the most about them.
    """
    sites, paths = graph.root[graph.folder], [path_segments(sketch.address) for sketch in graph.sketches]
    names = [frozenset(tokenise(sketch.profile.name or "")) or page for page, sketch in enumerate(graph.sketches)]
    namesakes, translations, siblings = (
        _number_groups(zip(sites.tolist(), keys, strict=True))
        for keys in (names, paths, [(len(path), path[:-1]) for path in paths])
    )
    depths = np.array(list(map(len, paths)), np.float32)
    yield from (*_group_statistics(namesakes, scores), *_group_statistics(translations, scores))
    yield from (_group_maximum(groups, -depths) + depths for groups in (namesakes, sites))
    is_top = _group_maximum(sites, -depths) == -depths
    is_named = np.array([bool(sketch.profile.name) for sketch in graph.sketches])
    name_share = np.bincount(namesakes, is_named)[namesakes] / np.bincount(sites, is_named)[sites].clip(1)
    yield from (name_share, name_share * is_top, np.bincount(namesakes)[namesakes] / np.bincount(sites)[sites])
    is_only_page = is_named & (_group_maximum(namesakes, translations) == -_group_maximum(namesakes, -translations))
    yield from (is_only_page, _mean_of_others(siblings, is_only_page))
    content, *cues = _compared_features(graph)
    for groups in (namesakes, translations, siblings, sites):
        yield from (_mean_of_others(groups, content), _group_maximum(groups, content) - content)
    personal = cues[: len(PERSON_CUES)]
    for counts in personal:  # the least that any of these pages has is what their sidebar has
        yield counts + _group_maximum(namesakes, -counts)
    total = np.sum(personal, axis=0)
    yield _group_maximum(namesakes, total) - total
    for values in (content, *cues):  # a thin top page is a homepage if the rest of its site is about a researcher
        yield np.where(is_top, _group_maximum(sites, values), ABSENT)


def _compared_features(graph: Graph) -> Array:
    """Return a row with every page's content score, then a row with its counts of each of `OWNER_CUES`."""
    unread = np.array([UNREAD_SCORE, *[0] * len(OWNER_CUES)], np.float32).tobytes()
    starts = b"".join(sketch.features[: len(unread)] or unread for sketch in graph.sketches)
    return np.frombuffer(starts, np.float32).reshape(graph.size, -1).T


def _number_groups(keys: Iterable[Hashable]) -> Array:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys])


def _group_statistics(groups: Array, scores: Array) -> Iterator[Array]:
    """Yield the number of other pages in each page's group, their mean score, and how far the best outscores it."""
    yield np.bincount(groups)[groups] - 1
    yield _mean_of_others(groups, scores)
    yield _group_maximum(groups, scores) - scores


def _mean_of_others(groups: Array, values: Array) -> Array:
    others = np.bincount(groups)[groups] - 1
    return np.where(others, (np.bincount(groups, values)[groups] - values) / others.clip(1), ABSENT)


def _group_maximum(groups: Array, values: Array) -> Array:
    best = np.full(groups.max() + 1, values.min())
    np.maximum.at(best, groups, values)
    return best[groups]
