"""Groups of HTML tags that several modules share."""


def tag_set(names: str) -> frozenset[str]:
    return frozenset(names.split())


#: Elements that start a new line.
BLOCKS = tag_set(
    "address article aside blockquote body caption center dd details dialog dir div dl dt fieldset figcaption figure "
    "footer form h1 h2 h3 h4 h5 h6 header hgroup legend li main menu nav ol p pre section summary table tbody td "
    "tfoot th thead tr ul"
)
#: Elements whose content is not part of a page's text.
IGNORED_TAGS = ["script", "style", "template", "textarea", "select", "rt", "rp", "annotation"]
