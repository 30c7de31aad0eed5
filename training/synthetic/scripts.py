"""Invents words in the scripts that have no vocabulary, and gives references those scripts' punctuation."""

import re

from training.synthetic.dice import Dice

#: Each script's letters, and the vowel signs that may follow one.
SCRIPTS = {
    "devanagari": ("कखगचजटडतथदधनपबभमयरलवशषसह", "ािीुूेैों"),
    "bengali": ("কখগচজটতদধনপবভমরলশসহ", "ািীুে"),
    "tamil": ("கசடதபறமனணயரலவள", "ாிீுெை்"),
    "arabic": ("ااابتجحدرسشعفقكلللممنهويية", ""),
    "hebrew": ("אבגדהוחטיכלמנסעפצקרשת", ""),
}
PUNCTUATION = {
    "arabic": {", ": "، ", "; ": "؛ "},
    "devanagari": {". ": "। "},
    "bengali": {". ": "। "},
    "full width": {", ": "，", ". ": "．", ": ": "：", "; ": "；", "(": "（", ")": "）"},
}


def phrase(dice: Dice, script: str, length: int) -> str:
    letters, signs = SCRIPTS[script]

    def syllable() -> str:
        return dice.choice(letters) + (dice.choice(signs) if signs and dice.chance(0.6) else "")

    return " ".join("".join(syllable() for _ in range(dice.randint(2, 4) + 2 * (not signs))) for _ in range(length))


def punctuate(dice: Dice, html: str, script: str) -> str:
    """Replace the ASCII punctuation, outside tags and entities. Writers in other scripts do not always do so."""
    marks = PUNCTUATION.get(script, {}) if script == "full width" or dice.chance(0.6) else {}
    return re.sub(r"<[^>]*>|&\w+;|[,.:;] |[()]", lambda mark: marks.get(mark[0], mark[0]), html)
