"""One theory applied to a table of cases.

A row comes from `csv_files` or from Python's `mappings`. `columns` and `cells` turn it into a case, which is numbers
only. `stream` puts the `questions` to the cases that it has not seen lately, in this process, in other `processes` or
on a `cluster`, and puts the outcomes back in order.
"""
