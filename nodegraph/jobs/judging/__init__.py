"""Judging pictures by numbers: `check --thorough` and `compare`.

`measures` is NumPy alone. `subject` cooks a graph small for the checks in `thorough`, `extremes` and `cost`;
`comparison` measures two sources side by side, and `plots` draws its sheet.
"""
