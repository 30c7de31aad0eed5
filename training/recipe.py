"""The training data and schedule of each network. Pretraining uses no labelled site, so all folds can share it."""

import contextlib
import copy
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch

from pubwatch.citations.parser.tagger import Tag
from pubwatch.lists.items.segmenter import decode_spans
from training import corpus, fit
from training.align import align
from training.csl.printer import Printer
from training.csl.records import read_records
from training.csl.templates import MAIN_STYLES, Template
from training.examples import ANY_ROLE, ANY_TAG, ItemExample, PageExample
from training.networks import Segmenter, Tagger
from training.synthetic import marked, pages, references, scripts
from training.synthetic.content import Stock
from training.synthetic.dice import Dice

SEED = 1
SYNTHETIC_PAGES = 13400
STYLED_REFERENCES = 24000
#: The most examples, as a share, that may be skipped because the page reader changed their text.
MAX_MISALIGNED = 0.1
NON_LIST_WEIGHT = 0.2
MAX_NON_LIST_TOKENS = 3000  # tokens
#: How far the tuned segmenter's weights are moved back to the pretrained ones, since it overfits on a hundred lists.
PRETRAINED_WEIGHT = 0.25
MAX_ITEMS = 50  # of one page in one epoch


@dataclass(frozen=True)
class Generated:
    """The training data that needs no labelled site."""

    pages: list[PageExample]
    plain: list[ItemExample]  # items of those pages without their markup
    references: list[ItemExample]
    styled: list[ItemExample]  # real records in CSL styles

    def __add__(self, other: "Generated") -> "Generated":
        return Generated(
            self.pages + other.pages,
            self.plain + other.plain,
            self.references + other.references,
            self.styled + other.styled,
        )


def generate(folder: Path, templates: list[Template], half: int) -> Generated:
    real, dice = corpus.references(folder), Dice(SEED + half)
    stock, printer = Stock(real), Printer(templates, read_records(folder, held_out=False))
    documents = [pages.page(stock, printer, seed) for seed in range(half, SYNTHETIC_PAGES, 2)]
    items = [item for _, body in documents for item in re.findall(f"{marked.BEGIN}(.*?){marked.END}", body)[:2]]
    plain = [re.sub(r"<(br|/?(p|div|h\d|li|dd|td))\b[^>]*>", " ", item) for item in items]
    strings = [references.format_reference(dice, segments) for segments in real]
    return Generated(
        _label(lambda document: marked.page_example(*document), documents),
        _label(marked.plain_item, plain),
        _label(marked.plain_item, [html for html in strings if marked.visible_text(html).strip()]),
        _label(marked.plain_item, list(_styled_references(dice, printer, templates))),
    )


def _styled_references(dice: Dice, printer: Printer, templates: list[Template]) -> Iterator[str]:
    weights = [3 if template.style in MAIN_STYLES else 1 for template in templates]
    for template in dice.choices(templates, weights, k=STYLED_REFERENCES // 2):
        script = dice.choice(list(scripts.SCRIPTS)) if dice.chance(0.04) else ""
        html = printer.print(dice, template, 2027 - int(80 * dice.random() ** 2), script=script).html
        number = dice.pick(pages.NUMBERS).format(dice.randint(1, 120))
        yield number + (scripts.punctuate(dice, html, "full width") if dice.chance(0.02) else html)


def _label(make_example: Callable, sources: Sequence) -> list:
    examples = []
    for source in sources:
        with contextlib.suppress(marked.MisalignedError):
            examples.append(make_example(source))
    if len(examples) < (1 - MAX_MISALIGNED) * len(sources):
        raise marked.MisalignedError(f"Only {len(examples)} of {len(sources)} examples could be labelled.")
    return examples


def replay_data(data: Generated) -> Generated:
    """Return the sample that is mixed into tuning, so that the networks do not forget what the corpus lacks."""
    return Generated(data.pages[:1500], [], _sample(data.references, 8000, _seed()), data.styled[:4000])


def label_sites(folder: Path) -> list[tuple[str, PageExample]]:
    """Return the corpus pages whose lines can be labelled: the labelled lists, and the pages that are not lists."""
    found = []
    for page in corpus.labelled_pages(folder):
        if (page.labels.get("publications") or page.labels["index"] == "no") and (parsed := page.read()).lines:
            example = align(parsed, page.labels)
            if example.spans or len(example.ids) < MAX_NON_LIST_TOKENS:
                found.append((page.site, example))
    return found


def pretrain_tagger(data: Generated) -> Tagger:
    random = _seed()
    items = [item for page in data.pages for item in page.items()] + data.plain + data.references * 2 + data.styled
    tagger = Tagger(_vocabulary(data))
    fit.fit(tagger, fit.item_batches(items + _sample(items, len(items) * 2 // 5, random), random), fit.item_loss, 3e-3)
    return tagger


def pretrain_segmenter(data: Generated) -> Segmenter:
    random = _seed()
    segmenter = Segmenter(_vocabulary(data), data.pages[0].layout.features.shape[1])
    batches = [batch for _ in range(2) for batch in fit.page_batches([(page, 1) for page in data.pages], random)]
    fit.fit(segmenter, batches, fit.page_loss, 2e-3)
    return segmenter


def tune_tagger(tagger: Tagger, data: Generated, sites: Sequence[tuple[str, PageExample]]) -> None:
    random, batches = _seed(), []
    lists = [page.items() for _, page in sites if page.spans]
    tagger.learn_words(_shared_words((site, page) for site, page in sites if page.spans))
    for _ in range(4):
        items = [item for listed in lists for item in _sample(listed * 2, MAX_ITEMS, random)]
        synthetic = [item for page in _sample(data.pages, 200, random) for item in page.items()]
        strings = _sample(data.references, 1900, random) + _sample(data.styled, 600, random)
        batches += fit.item_batches(items + synthetic + strings, random)
    fit.fit(tagger, batches, fit.item_loss, 1e-3)


def tune_segmenter(segmenter: Segmenter, data: Generated, sites: Sequence[tuple[str, PageExample]]) -> None:
    random, batches = _seed(), []
    lists = [(page, 1.0) for _, page in sites if page.spans]
    others = [(_unlabel_citations(segmenter, page), NON_LIST_WEIGHT) for _, page in sites if not page.spans]
    segmenter.learn_words(_shared_words(sites))
    for _ in range(5):
        synthetic = [(page, 0.5) for page in _sample(data.pages, 250, random)]
        batches += fit.page_batches(lists + synthetic + _sample(others, 300, random), random)
    pretrained = copy.deepcopy(segmenter.state_dict())
    fit.fit(segmenter, batches, fit.page_loss, 7e-4)
    segmenter.load_state_dict({k: v.lerp(pretrained[k], PRETRAINED_WEIGHT) for k, v in segmenter.state_dict().items()})


def _unlabel_citations(segmenter: Segmenter, page: PageExample) -> PageExample:
    """Remove the labels from any citations on a page that is not a list.

    The verdict model decides whether they make the page a list. A segmenter trained to ignore them misses real lists.
    """
    with torch.no_grad():
        role_scores, tag_scores = fit.page_scores(segmenter, [page])
    roles, tags = page.roles.copy(), page.tags.copy()
    for span in decode_spans(role_scores.numpy()):
        tokens = slice(page.line_starts[span.lines.start], page.line_starts[span.lines.stop])
        if {Tag.NAME_START, Tag.VENUE_START} <= set(tag_scores[tokens].argmax(1).tolist()):
            roles[span.lines], tags[tokens] = ANY_ROLE, ANY_TAG
    return replace(page, roles=roles, tags=tags)


def _seed() -> np.random.Generator:
    torch.manual_seed(SEED)
    return np.random.default_rng(SEED)


def _sample(population: Sequence, size: int, random: np.random.Generator) -> list:
    return [population[index] for index in random.permutation(len(population))[:size]]


def _vocabulary(data: Generated) -> np.ndarray:
    """Return the hashes of the words that are common enough to get their own embedding."""
    hashes, counts = np.unique(np.concatenate([x.ids[:, 0] for x in data.pages + data.references]), return_counts=True)
    return hashes[counts >= 16]


def _shared_words(sites: Iterable[tuple[str, PageExample]]) -> np.ndarray:
    """Return the words that several sites use. A word from one site would only make the network memorise that site."""
    counts = Counter(word for _, word in {(site, word) for site, page in sites for word in page.ids[:, 0].tolist()})
    return np.array([word for word, count in counts.items() if count >= 3], np.uint32)
