"""The options that choose discovery's stages, keywords and threshold."""

from dataclasses import dataclass, field

from pubwatch.discovery.homepages.groups import GroupModel, group_model
from pubwatch.discovery.keywords import Keywords, researchers

#: The setting that the paper recommends.
PAPERS_MODEL = group_model("pgm-c2")
PAPERS_THRESHOLD = 4


@dataclass(frozen=True, slots=True)
class Method:
    #: Custom keywords need a `model` and `rough`, since the trained stages only recognise researchers.
    keywords: Keywords = field(default_factory=researchers)
    #: With a model, the first stage is the paper's filter. Without, it is the trained one.
    model: GroupModel | None = None
    #: How many keyword lists a page needs to pass the paper's filter.
    threshold: int = PAPERS_THRESHOLD
    #: Whether to stop after the first stage.
    rough: bool = False
