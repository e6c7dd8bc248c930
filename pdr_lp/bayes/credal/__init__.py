"""Bounds on a posterior over all networks within interval rows.

`vertices` is exact where it is cheap. Otherwise `search` narrows the gap between the guaranteed bounds of `relaxation`
and the attained ones of `descent`.
"""
