"""Score a crawl with each model. For unlabelled pages, only the number of pages with each score is kept."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pubwatch.discovery.archives.spool import open_temporary_spool, pack_sketch, unpack_sketch
from pubwatch.discovery.calibration.labels import Label
from pubwatch.discovery.homepages.addresses import parse_address
from pubwatch.discovery.homepages.graph import Array, Graph
from pubwatch.discovery.homepages.groups import PRESETS, GroupModel, parse_group_model
from pubwatch.discovery.homepages.method import Method
from pubwatch.discovery.homepages.records import Sketch
from pubwatch.discovery.homepages.sketching import sketch_pages
from pubwatch.discovery.homepages.stages import assess
from pubwatch.page.html.skim import skim
from pubwatch.warc.pages import RawPage

#: The simple and the modified models of the paper's figures 2 to 6.
SINGLE_MODELS = (
    *("od(0,2)", "ou(0,3)", "i(0,3)", "u(0,3)"),
    *("od@5(0,2)", "od@10(0,2)", "od@20(0,2)", "ou#(1,3)", "i#(0,3)", "u#(0,3)"),
)
FIRST, SECOND = "trained", "second"
#: A trained stage's probability is counted in thousandths, as `discover` prints it.
STEPS = 1000
#: The score of a page that did not pass the first trained stage.
DROPPED = -1


class ScoreCounts(NamedTuple):
    """How many pages got each score from one model: in the whole crawl, and among those labelled yes and no."""

    pages: Counter[int]
    homepages: Counter[int]
    others: Counter[int]


@dataclass(frozen=True, slots=True)
class Scored:
    label: Label
    keywords: tuple[str, ...]
    scores: dict[str, int]


class Sample:
    def __init__(self, labels: Sequence[Label], method: Method, more_models: Iterable[GroupModel] = ()) -> None:
        """The trained stages are measured too, unless `method` is rough."""
        self.labels, self.method = labels, method
        models = (*map(parse_group_model, (*PRESETS, *SINGLE_MODELS)), *more_models)
        self.models = {model.name: model for model in models}
        self.pages = 0
        #: The labelled pages that are in the crawl.
        self.scored: list[Scored] = []
        self._crawl: defaultdict[str, Counter[int]] = defaultdict(Counter)
        self._keywords: dict[str, tuple[str, ...]] = {}
        self._by_id: defaultdict[bytes, list[Label]] = defaultdict(list)
        for label in labels:
            self._by_id[label.id].append(label)

    def read(self, pages: Iterable[RawPage]) -> None:
        """Score all pages of the crawl, which may come in any order."""
        with open_temporary_spool() as spool:
            spool.add(map(pack_sketch, sketch_pages(map(self._record_keywords, pages), self.method)))
            for batch in spool.batches():
                self._count(list(map(unpack_sketch, batch)))

    @property
    def homepages(self) -> int:
        return sum(page.label.is_homepage for page in self.scored)

    @property
    def others(self) -> int:
        return len(self.scored) - self.homepages

    @property
    def missing(self) -> list[Label]:
        found = {page.label for page in self.scored}
        return [label for label in self.labels if label not in found]

    def tally(self, model: str) -> ScoreCounts:
        tally = ScoreCounts(self._crawl[model], Counter(), Counter())
        for page in self.scored:
            (tally.homepages if page.label.is_homepage else tally.others)[page.scores[model]] += 1
        return tally

    def _record_keywords(self, markup: RawPage) -> RawPage:
        if parse_address(markup.url).id in self._by_id:
            self._keywords[markup.reported] = tuple(self.method.keywords.find(skim(markup.html).text))
        return markup

    def _count(self, sketches: Sequence[Sketch]) -> None:
        self.pages += len(sketches)
        scores = dict(self._scores(Graph(sketches)))
        for model, each in scores.items():
            self._crawl[model].update(each.tolist())
        for page, label in self._match_labels(sketches):
            own = {model: int(each[page]) for model, each in scores.items()}
            self.scored.append(Scored(label, self._keywords[sketches[page].url], own))

    def _scores(self, graph: Graph) -> Iterator[tuple[str, Array]]:
        for name, model in self.models.items():
            yield name, model.scores(graph, self.method.keywords)
        if not self.method.rough:
            first, passed, second = assess(graph, self.method)
            for name, probabilities in (FIRST, first), (SECOND, second):
                yield name, np.where(passed, np.rint(probabilities * STEPS), DROPPED).astype(int)

    def _match_labels(self, sketches: Sequence[Sketch]) -> Iterator[tuple[int, Label]]:
        """Match each label to one page, preferring its exact URL to other spellings of it."""
        pairs = [
            (index, label) for index, sketch in enumerate(sketches) for label in self._by_id.get(sketch.address.id, ())
        ]
        taken: set[int | Label] = set()
        for pair in sorted(pairs, key=lambda pair: sketches[pair[0]].url != pair[1].url):
            if taken.isdisjoint(pair):
                taken.update(pair)
                yield pair


def count_at_least(counts: Counter[int], score: int) -> int:
    return sum(count for each, count in counts.items() if each >= score)
