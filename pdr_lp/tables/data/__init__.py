"""A theory's numbers estimated from a table of past cases, and its rules checked against one.

| Step | Modules |
|---|---|
| The rules, as Prolog outlines them | `rules`, over `formulas` |
| A table, a block of rows at a time | `sources`, with `splitting` for CSV |
| What its cells say | `coding` |
| Counting | `sample` keeps the rows as codes in a `spool`, and `intervals` turns counts into bounds |
| Fitting | `fitting` finds the `changes`, with `classes` where defaults are inherited; then `rewriting` |
| Auditing | `auditing`, with `exceptions` among the `candidates`, and `backtest` |
| A variable with `factors` | is fitted by `logistic`, and audited by its expected counts |
"""
