"""Names stay text: whatever is shown to a person passes through here, so no file can steer their terminal.

A control character is written as Prolog would write it, which is also how to type it inside a quoted name.
"""

from __future__ import annotations

import re

# Control characters other than the tab, the marks that end a line or turn the direction of text, and two that XML bars.
_CONTROL = re.compile(r"[\x00-\x08\n-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ufffe\uffff]")


def escaped(line: str) -> str:
    return _CONTROL.sub(lambda match: f"\\u{ord(match[0]):04X}", line)


def printable(text: str) -> str:
    """The lines of `text`, each escaped."""
    return "\n".join(map(escaped, text.split("\n")))
