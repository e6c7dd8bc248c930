"""Satisfiability and tight bounds for conditional constraints, exactly.

The solver knows nothing of defaults, ranks or files. `problem.Problem` is its one door, and
`prolog/pdr/search/solver.pl` describes the terms that pass through it.
"""
