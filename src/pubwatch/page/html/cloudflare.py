"""Restores the text that Cloudflare's e-mail obfuscation hides, as its script does in a browser.

Cloudflare hides anything that looks like an address, so it also changes titles: "Fe3O4@SiO2", "Recall@10".
"""

from selectolax.lexbor import LexborHTMLParser

#: What a "mailto:" link is replaced with. The encoded address follows it.
PROTECTED_LINK = "/cdn-cgi/l/email-protection#"


def restore_protected_text(html: str, tree: LexborHTMLParser) -> None:
    """Replace each placeholder in the tree with its text, and give "mailto:" links their addresses back."""
    if "data-cfemail" in html:
        # Inner elements come first, so that none is used after its parent is replaced.
        for node in reversed(tree.css("a[data-cfemail], span[data-cfemail]")):
            if text := _decode(node.attributes["data-cfemail"] or ""):
                node.replace_with(text)
            elif "href" in node.attrs:
                del node.attrs["href"]
    if PROTECTED_LINK in html:
        for node in tree.css(f'a[href*="{PROTECTED_LINK}"]'):
            node.attrs["href"] = "mailto:" + _decode((node.attributes["href"] or "").partition("#")[2])


def _decode(digits: str) -> str:
    """Decode hexadecimal UTF-8 whose bytes are XORed with the first one. Return "" if it is malformed."""
    try:
        data = bytes.fromhex(digits)
        return bytes(byte ^ data[0] for byte in data[1:]).decode().replace("\0", "")
    except ValueError:
        return ""
