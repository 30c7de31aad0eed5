"""The folders and links of some whole sites, as arrays. Pages are identified by their index."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pubwatch.discovery.homepages.addresses import ID_BYTES
from pubwatch.discovery.homepages.records import Sketch

Array = NDArray[Any]
#: Stands for a missing page, folder or level.
NONE = -1
#: Links are processed for this many pages at a time, to keep the temporary arrays of a huge site small.
CHUNK_PAGES = 10_000
MAX_LEVELS = 100


class Edges(NamedTuple):
    """Links between distinct pages of the graph. All links from one page are in the same chunk."""

    source: Array
    target: Array
    #: How many levels the target's folder lies below the source's: 0 for the same, `NONE` outside its subtree.
    down: Array
    #: How many levels the target's folder lies above the source's: `NONE` if it is no ancestor.
    up: Array
    anchor: Array


class Graph:
    def __init__(self, sketches: Sequence[Sketch]) -> None:
        self.sketches, self.size = sketches, len(sketches)
        self.vectors = np.array([sketch.vector for sketch in sketches], np.int64)
        folders = _Folders()
        #: Each page's folder.
        self.folder = np.array([folders.number(*sketch.address[:2]) for sketch in sketches], np.int32)
        #: For each folder: the one above it, its depth, the top folder of its site, and its entry page.
        #: `parent` and `entry` have an extra last element, so that indexing with `NONE` gives `NONE`.
        self.parent = np.array([*folders.parents, NONE], np.int32)
        self.depth, self.root = np.array(folders.depths, np.int32), np.array(folders.roots, np.int32)
        self.entry = np.full(len(self.parent), NONE, np.int32)
        entries = (page for page, sketch in enumerate(sketches) if sketch.address.is_entry)
        for page in sorted(entries, key=lambda page: (len(sketches[page].address.file), sketches[page].url))[::-1]:
            self.entry[self.folder[page]] = page
        self.links = list(self._links())

    def above(self, folders: Array, levels: int) -> Array:
        for _ in range(levels):
            folders = self.parent[folders]
        return folders

    def _links(self) -> Iterator[Edges]:
        ids, pages = np.unique(_ids(b"".join(sketch.address.id for sketch in self.sketches)), return_index=True)
        for start in range(0, self.size, CHUNK_PAGES):
            chunk = self.sketches[start : start + CHUNK_PAGES]
            counts = [len(sketch.links) // ID_BYTES for sketch in chunk]
            source = np.repeat(np.arange(start, start + len(chunk), dtype=np.int32), counts)
            wanted = _ids(b"".join(sketch.links for sketch in chunk))
            anchors = b"".join(sketch.anchors or bytes(count) for sketch, count in zip(chunk, counts, strict=True))
            positions = np.searchsorted(ids, wanted).clip(max=len(ids) - 1)
            kept = (ids[positions] == wanted) & (pages[positions] != source)
            source, target = source[kept], pages[positions[kept]].astype(np.int32)
            down, up = self._levels(source, target), self._levels(target, source)
            yield Edges(source, target, down, up, np.frombuffer(anchors, np.uint8)[kept])

    def _levels(self, upper: Array, lower: Array) -> Array:
        """Return how many levels each lower page's folder lies below its upper page's, or `NONE`."""
        wanted, reached = self.folder[upper], self.folder[lower]
        levels = self.depth[reached] - self.depth[wanted]
        for level in range(min(levels.max(initial=0), MAX_LEVELS)):
            reached = np.where(levels > level, self.parent[reached], reached)
        return np.where(reached == wanted, levels, NONE).astype(np.int8)


class _Folders:
    """Assigns a number to each folder and to its ancestors."""

    def __init__(self) -> None:
        self.parents: list[int] = []
        self.depths: list[int] = []
        self.roots: list[int] = []
        self._children: dict[tuple[int, str], int] = {}
        self._known: dict[tuple[str, str], int] = {}

    def number(self, site: str, path: str) -> int:
        if (folder := self._known.get((site, path))) is None:
            folder = NONE
            for depth, name in enumerate([site, *path.split("/")[1:-1]]):
                parent, folder = folder, self._children.setdefault((folder, name), len(self.parents))
                if folder == len(self.parents):
                    self.parents.append(parent)
                    self.depths.append(depth)
                    self.roots.append(self.roots[parent] if depth else folder)
            self._known[site, path] = folder
        return folder


def _ids(joined: bytes) -> Array:
    return np.frombuffer(joined, "<i8")
