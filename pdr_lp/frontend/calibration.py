"""A back-test as a picture made of characters."""

from __future__ import annotations

from collections.abc import Iterator

from pdr_lp.audit import BackTest, Interval

_TOPS = (0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1)
_STEPS = 50


def plot(backtest: BackTest) -> Iterator[tuple[str, str, str]]:
    """A label, a picture and a caption for each line: each answer as a bar, over the observed rate in its interval."""
    if not backtest.bands:
        return
    # One wide interval should not squeeze all the others into a corner.
    most = max(max(sum(band.answer) / 2, band.hits / band.cases) for band in backtest.bands)
    top = next((each for each in _TOPS if each >= 1.2 * most), 1)
    labels = [row[0] for row in backtest.table[1:]]
    width = max(map(len, [*labels, "observed"]))
    for label, band in zip(labels, backtest.bands, strict=True):
        rate = band.hits / band.cases
        data = _bar(band.interval, top, "─", " ")
        data[round(rate / top * _STEPS)] = "▲"
        yield f"  {label:{width}}  ", "".join(_bar(band.answer, top, "█", "·")), ""
        yield f"  {'observed':>{width}}  ", "".join(data).rstrip(), "  contradicted" * (band.status == "contradicted")
    yield " " * (width + 4), f"0{top / 2:^{_STEPS - 1}g}{top:g}", ""


def _bar(interval: Interval, top: float, inside: str, outside: str) -> list[str]:
    first, last = (round(end / top * _STEPS) for end in interval)
    return [inside if first <= cell <= last else outside for cell in range(_STEPS + 1)]
