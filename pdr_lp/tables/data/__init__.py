"""A theory's numbers estimated from a table of past cases, and its rules checked against one.

| Step | Modules |
|---|---|
| The rules, as Prolog outlines them | `rules`, over `formulas` |
| A table, a block of rows at a time | `sources`, with `splitting` for CSV |
| What its cells say | `coding`, and `strangers` for the columns that the theory does not name |
| Counting | `sample` keeps the rows as codes, and `intervals` turns counts into bounds |
| Fitting | `fitting`, with `classes` for defaults that are inherited and `logistic` for factors; then `rewriting` |
| Auditing | `auditing`, with `expectation` for factors, `exceptions` and `backtest` |
"""
