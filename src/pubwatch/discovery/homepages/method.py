"""The options that choose discovery's stages, keywords and threshold."""

from dataclasses import dataclass, field

from pubwatch.discovery.homepages.groups import GroupModel, parse_group_model
from pubwatch.discovery.keywords import Keywords, researcher_keywords

#: The setting that the paper recommends.
DEFAULT_GROUP_MODEL = parse_group_model("pgm-c2")
DEFAULT_THRESHOLD = 4


@dataclass(frozen=True, slots=True)
class Method:
    #: Custom keywords need a `model` and `rough`, since the trained stages only recognise researchers.
    keywords: Keywords = field(default_factory=researcher_keywords)
    #: With a model, the first stage is the paper's filter. Without, it is the trained one.
    model: GroupModel | None = None
    #: How many keyword lists a page needs to pass the paper's filter.
    threshold: int = DEFAULT_THRESHOLD
    #: Whether to stop after the first stage.
    rough: bool = False
