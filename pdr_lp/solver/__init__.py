"""Satisfiability and tight bounds for conditional constraints, exactly.

The solver knows nothing of defaults, ranks or files. Prolog uses only `problem`, and `prolog/pdr/search/solver.pl`
describes the terms that it passes. `constraints` puts each question to `logic`, and what that leaves open to `lp`.
"""
