"""Finds the scripts and data files that a page or a script names, and guesses those whose names it puts together."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice, product

from ada_url import join_url

from pubwatch.crawl.crawler import LIKELY_PRIORITY
from pubwatch.lists import link_score
from pubwatch.metadata.scripts import find_string_literals
from pubwatch.page import Link, Page
from pubwatch.scan.files.names import names_cv, names_list, other_words, split_name, split_words
from pubwatch.scan.state import FileKind, FileLink
from pubwatch.text import words

DATA = r"json|ya?ml|[ct]sv|bib|bibtex|ris|md|markdown|txt"
#: A string that is the address of a file: "data/papers.json?v=2", "./Publications-4f2a.js".
FILE = re.compile(
    r"(?:[\w./~%:@-]{0,200}/[\w.%@ -]{0,100}|[\w.~%@-]{0,100})"
    rf"[\w)]\.(?:{DATA}|html?|m?js|pdf)(?:\?[\w=&.-]*)?",
    re.IGNORECASE,
)
#: A link in a menu that a script writes: `<a class="nav" href="papers.html">Papers</a>`.
ANCHOR = re.compile(r"""<a\s[^<>]{0,200}?href=["']([^"'<>{}\s#]{1,200})["'][^<>]{0,200}>([^<]{0,60})""")
#: The pieces of an address that a script joins: "content/" + "publications" + ".md".
FOLDER = re.compile(r"(?:\.{0,2}/)?(?:[\w-]+/){1,4}")
NAME = re.compile(r"[^\W\d][\w-]{2,30}")
ENDING = re.compile(rf"([_.-][a-z]{{2}})?\.(?:{DATA}|html)(?=$|\?)")
#: Code that may name a file. Other inline code is not parsed for names.
MENTIONS_FILE = re.compile(rf"""\.(?:{DATA}|html?|m?js)["'`?]""")
#: A string in a data file that may be an address.
PATH_IN_DATA = re.compile(rf"""(?<![^\s"'(=,])[\w./~%:-]{{1,200}}\.(?:{DATA}|pdf)(?![\w.])""")
#: Well-known libraries and a theme's plumbing, by a word in their path.
LIBRARY = re.compile(
    r"(?<![a-z])(jquery|bootstrap|popper|angular|react-dom|react(?=\.)|vue(?=\.)|vue-router|lodash|underscore|moment|d3|three"
    r"|mathjax|katex|tex-(?:mml|chtml|svg)|highlight|prism|font-?awesome|modernizr|polyfills?|html5shiv|respond|skel"
    r"|breakpoints|browser\.min|analytics|gtag|mathtex|marked|showdown|markdown-it|js-yaml|papa-?parse|swiper|slick"
    r"|owl\.carousel|isotope|masonry|imagesloaded|lightbox|glightbox|fancybox|magnific|aos|wow|typed|waypoints?|gsap"
    r"|particles|tailwind|mdb|fuse|lunr|anchor|clipboard|headroom|tippy|medium-zoom|lazysizes|cookieconsent|livereload"
    r"|vendors?|node_modules|site_libs|wp-includes|wp-content/plugins|cdn-cgi|wowchemy|webpack-runtime|framework)"
    r"(?![a-z])|[-@]\d+\.\d+\.\d+/",
    re.IGNORECASE,
)
#: Files that every project has, and that hold no papers.
PLUMBING = re.compile(r"manifest|package|readme|license|changelog|robots|search|sitemap|lock|tsconfig|404", re.I)
#: Words in the names of the fragments that hold a site's menu.
MENU = re.compile(r"header|nav|menu|sidebar|topbar", re.IGNORECASE)
#: Names of the files that hold, or name, all of a site's content.
GENERAL = re.compile(r"config|data|content|site|profile|settings|main|index|app|home|info|db", re.IGNORECASE)
#: Short names that programmers give a list.
SHORT_NAME = re.compile(
    r"(?<![a-z])(pub|publi|publis|bib|biblio|paper(?= ?(list|data)))(?![a-z])|publica|publika", re.I
)
OTHER_KINDS = frozenset(
    {"news", "talks", "teaching", "grants", "awards", "media", "software", "patents", "people", "projects"}
)
#: More files of one type than this are one for each paper or post.
MAX_ALIKE = 8
MAX_GUESSES, MAX_NAMED = 12, 24


def find_page_files(page: Page) -> list[FileLink]:
    """Return the page's own scripts, and the files that its inline scripts and its attributes name."""
    scripting, base = page.scripting, page.base_url
    if not (base and scripting.has_script):
        return []
    code = [each for each in scripting.inline_code if MENTIONS_FILE.search(each)]
    strings = [string for each in code for string in find_string_literals(each.encode(errors="replace"))]
    settings = (text for kind, text in page.embedded.data_scripts if "ld+json" not in kind)
    strings += [*scripting.data_attributes, *(path for text in settings for path in PATH_IN_DATA.findall(text))]
    scripts = (url for src in scripting.sources if (url := _resolve(base, src)) and not LIBRARY.search(src))
    own = [FileLink(url, "list" if _is_list_name(split_name(url)[0]) else "script") for url in scripts]
    return [*own[:MAX_NAMED], *find_named_files(strings, base, base)]


def find_paths(text: str) -> list[str]:
    """Return the addresses of files in a configuration file of any format."""
    return PATH_IN_DATA.findall(text.replace("\\/", "/"))


def find_written_links(strings: Sequence[str], base: str) -> tuple[Link, ...]:
    """Return the links in a script's HTML strings that may lead to a list."""
    anchors = (found for string in strings if "href=" in string for found in ANCHOR.findall(string))
    links = (Link(url, text.strip()) for href, text in anchors if (url := _resolve(base, href)))
    likely = dict.fromkeys(link for link in links if link_score(link.text, link.url) >= LIKELY_PRIORITY)
    return tuple(islice(likely, MAX_NAMED))


def find_named_files(strings: Sequence[str], base: str, script: str) -> list[FileLink]:
    """Data is relative to `base`, the address of the page, and a module to the `script` that imports it."""
    named: dict[str, FileKind] = {}
    guesses = list(_guess(strings))
    hrefs = [href for string in strings if "href=" in string for href, _ in ANCHOR.findall(string)]
    for string in filter(FILE.fullmatch, [*strings, *(href for href in hrefs if href.endswith(".pdf"))]):
        is_module = split_name(string)[1] in ("js", "mjs") and string.startswith(".")
        if (kind := _classify(string)) and (url := _resolve(script if is_module else base, string)):
            named.setdefault(url, kind)
            if kind == "list" and string.startswith("/"):  # it may follow the site's folder, held in a variable
                guesses += [folder + string[1:] for folder in ["", *islice(filter(FOLDER.fullmatch, strings), 2)]]
            elif kind == "list" and "/" not in string:
                guesses += [folder + string for folder in islice(filter(FOLDER.fullmatch, strings), 3)]
    alike = Counter((kind, split_name(url)[1]) for url, kind in named.items())
    links = [
        FileLink(url, kind)
        for url, kind in named.items()
        if alike[kind, split_name(url)[1]] <= (2 if kind == "cv" else MAX_ALIKE) or _is_plain_name(url, kind)
    ]
    links.sort(key=lambda link: (link.kind != "list", not GENERAL.search(split_name(link.url)[0])))
    guessed = dict.fromkeys(url for guess in guesses if (url := _resolve(base, guess)) and url not in named)
    return [*links[:MAX_NAMED], *(FileLink(url, "guess") for url in islice(guessed, MAX_GUESSES))]


def _classify(path: str) -> FileKind | None:
    name, ending = split_name(path)
    if ending == "pdf":
        return "cv" if names_cv(name) else None
    if _is_list_name(name) and not LIBRARY.search(path):
        return "list"
    if LIBRARY.search(path) or PLUMBING.search(name) or words.find_kinds("heading", name) & OTHER_KINDS:
        return None
    if ending in ("js", "mjs"):
        return "data" if "/" in path else None  # "Node.js" is prose
    if ending in ("html", "htm", "txt"):
        return "data" if MENU.search(name) or _may_hold_list(name) else None
    return "data"


def _is_plain_name(url: str, kind: FileKind) -> bool:
    name = split_name(url)[0]
    return kind != "cv" and bool(GENERAL.fullmatch(name) or (_is_list_name(name) and not other_words(name)))


def _is_list_name(name: str) -> bool:
    return names_list(name) or bool(SHORT_NAME.search(name))


def _may_hold_list(name: str) -> bool:
    return bool(words.find_kinds("heading", name) & {*words.LIST_KINDS, "research"})


def _guess(strings: Sequence[str]) -> Iterable[str]:
    endings = list(dict.fromkeys(found[0] for each in strings if (found := ENDING.match(each))))[:3]
    if not endings:
        return ()
    labels = {each: split_words(each) for each in filter(NAME.fullmatch, strings) if each.islower()}
    names = [each for each, label in labels.items() if names_list(label) and not other_words(label)]
    names += [each for each, label in labels.items() if words.find_kinds("heading", label) & words.LIST_KINDS]
    names += [each for each in labels if MENU.fullmatch(each) and ".html" in endings]
    # The folder that is written last before an ending is most likely joined to it.
    first = next(at for at, each in enumerate(strings) if ENDING.match(each))
    near = sorted((abs(at - first), each) for at, each in enumerate(strings) if FOLDER.fullmatch(each))
    folders = [each for _, each in near[:2]] or [""]
    names = list(dict.fromkeys(names or ["publications"]))[:6]
    return (folder + name + ending for folder, ending, name in product(folders, endings, names))


def _resolve(base: str, path: str) -> str | None:
    try:
        url = join_url(base, path).partition("#")[0]
    except ValueError:
        return None
    return url if url.startswith(("http://", "https://")) else None
