"""One theory applied to a table of cases.

| Step | Modules |
|---|---|
| Rows of text | `csv_files`, `frames`, `mappings` |
| What a header names | `columns` matches it, `units` included, with the `subjects` in a theory's `vocabulary` |
| What a cell says | `cells` and `ranges` |
| A row as numbers only | `cases`, or for one mapping `given` |
| Its `outcomes` | `questions`, with the `hull` over ranges, and one pass through plain `networks` |
| Many rows | `stream` keeps them in order, and solves them here, in other `processes` or on a `cluster` |
"""
