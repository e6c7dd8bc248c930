"""Formulas, the rows that bound their probabilities, and SAT. Nothing here imports numpy or scipy."""
