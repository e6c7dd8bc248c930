"""One theory applied to a table of cases.

A row comes from `sheets` (CSV) or `mappings` (Python). `columns` and `cells` turn it into a case, which is numbers
only. `stream` hands the cases that it has not seen lately to a `survey`, in this process, in `workers` or on a
`cluster`, and puts the outcomes back in order.
"""
