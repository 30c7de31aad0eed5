"""The options with which `discover` and `calibrate` choose the stages."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from pubwatch.discovery.homepages.groups import parse_group_model
from pubwatch.discovery.homepages.method import DEFAULT_GROUP_MODEL, DEFAULT_THRESHOLD, Method
from pubwatch.discovery.keywords import researcher_keywords
from pubwatch.discovery.keywords.reading import read_keywords
from pubwatch.errors import InputError

Model = Annotated[
    str | None,
    Parameter(
        help="Use the keyword filter as the first stage, with this page group model: "
        "spm, ssm, pgm-c1, pgm-c2, pgm-c3, or models joined as in 'od@10(0,2)+u#(0,3)'."
    ),
]
Threshold = Annotated[
    int | None,
    Parameter(help="How many keyword lists a page needs to pass the keyword filter. By default a third of them."),
]
KeywordFile = Annotated[
    Path | None,
    Parameter(help="A TOML file of your own keyword lists, to find another kind of page by the keyword filter alone."),
]


def method_from(model: str | None, threshold: int | None, keywords: Path | None, rough: bool) -> Method:
    """A model, threshold or keyword file selects the paper's keyword filter instead of the trained first stage."""
    if model is None and threshold is None and keywords is None:
        return Method(rough=rough)
    chosen = researcher_keywords() if keywords is None else read_keywords(keywords)
    lists = len(chosen.lists)
    if threshold is None:  # the paper's share of the lists, rounded up
        threshold = -(-lists * DEFAULT_THRESHOLD // len(researcher_keywords().lists))
    if not 1 <= threshold <= lists:
        raise InputError(f"--threshold is a number of keyword lists, so from 1 to {lists}, not {threshold}.")
    groups = DEFAULT_GROUP_MODEL if model is None else parse_group_model(model)
    return Method(keywords=chosen, model=groups, threshold=threshold, rough=rough or keywords is not None)
