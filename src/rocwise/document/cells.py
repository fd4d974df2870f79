"""Numbers as journals print them. Tables and sentences both take their digits from here."""

import math
import re

from rocwise.document.outline import Cell, Number
from rocwise.i18n import _
from rocwise.results.comparison import p_text
from rocwise.results.estimate import Estimate

UNDEFINED = "–"
_PERCENTAGES = {
    *("sensitivity", "specificity", "ppv", "npv", "accuracy"),
    *("recall", "precision", "fpr", "share"),
}
_MOST_DECIMALS = 11
_RATIOS = {"lr_positive", "lr_negative", "odds_ratio"}


def estimate(found: Estimate | None, key: str = "", *, limits: bool = True) -> Cell:
    """Give an estimate with its interval. ``key`` names the measure, which decides its form."""
    if found is None:
        return UNDEFINED
    ends = (found.low, found.high) if limits else (None, None)
    return measure(found.value, key, *ends, decimals=found.decimals)


def measure(
    value: float | None,
    key: str = "",
    low: float | None = None,
    high: float | None = None,
    decimals: int = 3,
) -> Cell:
    """Give a rate as a percentage, a ratio to two decimals or more, and the rest to ``decimals``.

    >>> print(measure(0.6341, "sensitivity", 0.481, 0.764), measure(-0.09, "auc", -0.17, 0.01))
    63.4% (48.1–76.4) -0.090 (-0.170 to 0.010)
    """
    if value is None or math.isnan(value):
        return UNDEFINED
    scale, sign = (100, "%") if is_percentage(key) else (1, "")
    if sign:
        decimals -= 2
        # Only all and none are 100% and 0%.
        while 1e-9 < min(value, 1 - value) < 0.005 * 10**-decimals:
            decimals += 1
    elif key in _RATIOS and decimals == 3 and (low or value) >= 0.1:
        decimals = 2
    limits = ""
    if low is not None and high is not None:
        # An interval that leaves out 0 must not seem to reach it.
        if low * high > 0 and not round(min(abs(low), abs(high)) * scale, decimals):
            decimals += 1
        limits = span(_fixed(low * scale, decimals), _fixed(high * scale, decimals))
    text = _fixed(value * scale, decimals) + sign
    pattern = f"0.{'0' * decimals}{sign}" if decimals <= _MOST_DECIMALS else "General"
    return Number(value, text, pattern, low, high, limits)


def is_percentage(key: str) -> bool:
    """Tell whether a measure is a rate, such as "ppv" or "sensitivity_at_specificity=0.9"."""
    return key.partition("_at_")[0] in _PERCENTAGES


def pattern_like(text: str) -> str:
    """Give the spreadsheet format that shows as many decimals as the numbers in a text.

    >>> pattern_like("1.23–2.835"), pattern_like("≤ 38"), pattern_like("≥ 1.5e-08")
    ('0.000', '0', '0.0E+00')
    """
    decimals = max(map(len, re.findall(r"\.([0-9]+)", text)), default=0)
    return f"{0:.{decimals}f}" + ("E+00" if re.search("[0-9]e[-+]", text) else "")


def count(n: float) -> Number:
    """Give a number of subjects; a sum of weights keeps a decimal."""
    if n == int(n):
        return Number(n, f"{int(n):,}", "#,##0")
    return Number(n, f"{n:,.1f}", "#,##0.0")


def quantity(value: float) -> Number:
    """Give a setting, such as a time or a risk threshold, with the digits that it needs."""
    return Number(value, f"{value:g}")


def p_value(p: float | None, alpha: float = 0.05) -> Cell:
    if p is None:
        return UNDEFINED
    text = p_text(p, alpha).removeprefix("p").replace("=", "").replace(" ", "")
    return Number(p, text, f'[<0.001]"<0.001";0.{"0" * len(text.partition(".")[2])}')


def p_phrase(p: float | None, alpha: float = 0.05) -> str:
    return p_text(p) if p is None else _("p") + p_text(p, alpha).removeprefix("p")


def span(low: object, high: object) -> str:
    """Write a range. A dash would be misread beside a minus sign or a rating."""
    if all(re.fullmatch("[0-9.%∞]+", str(end)) for end in (low, high)):
        return _("{low}–{high}", low=low, high=high)
    return _("{low} to {high}", low=low, high=high)


def _fixed(value: float, decimals: int) -> str:
    if math.isinf(value):
        return "∞" if value > 0 else "-∞"
    plain = abs(value) < 1e12 and decimals <= _MOST_DECIMALS
    return f"{value:z.{decimals}f}" if plain else f"{value:.3g}"
