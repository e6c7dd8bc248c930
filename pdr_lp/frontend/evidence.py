"""Evidence that a front end has collected from several places, as one text."""

from __future__ import annotations


def joined(*evidence: str) -> str:
    pieces = [piece for piece in evidence if piece.strip() not in ("", "true")] or ["true"]
    return pieces[0] if len(pieces) == 1 else ", ".join(f"({piece.strip().removesuffix('.')})" for piece in pieces)
