"""Removes the characters that are unsafe in a terminal, in XML or in UTF-8."""

import re

#: Control characters, lone surrogates, XML's non-characters, and marks that reverse the direction of text.
UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff\u202a-\u202e\u2066-\u2069]")
