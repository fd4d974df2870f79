"""Planning a study of sensitivity and specificity."""

import math
from dataclasses import replace

from rocwise.analyses.power.compute import Design
from rocwise.analyses.power.references import BUDERER_1996, CONNOR_1987
from rocwise.analyses.power.result import Power
from rocwise.errors import InputError
from rocwise.i18n import Message, Option
from rocwise.results.method import Method


def plan_rates(asked: Power, n_positive: float | None, given_ratio: float | None) -> Power:
    """Fill in the size or the power of a plan for a rate.

    With no ratio of negatives to positives, only the class of each given rate is planned for.
    """
    ratio = given_ratio or 1
    rates = {"sensitivity": (asked.sensitivity, 1.0), "specificity": (asked.specificity, ratio)}
    given = {key: (rate, in_class) for key, (rate, in_class) in rates.items() if rate is not None}
    _check_aim(asked, n_positive, len(given))
    tail = asked.alpha / (2 if asked.alternative == "two-sided" else 1)
    designs = {key: _design(asked, rate, key) for key, (rate, _in_class) in given.items()}
    # The positives that each rate needs. Buderer (1996), Academic Emergency Medicine 3, 895-900.
    needed, power = {}, asked.power
    for key, design in designs.items():
        in_class = given[key][1]
        if asked.width is not None:
            needed[key] = design.size_for_width(tail, asked.width) / in_class
        elif asked.power is not None:
            needed[key] = max(1, design.size(tail, asked.power)) / in_class
        elif n_positive is not None:
            needed[key], power = n_positive, design.power(n_positive * in_class, tail)
    n = max(needed.values())
    totals = {key: each * (1 + ratio) for key, each in needed.items()}
    sizes = n, n * ratio
    if given_ratio is None:
        totals, sizes = needed, (needed.get("sensitivity", 0), needed.get("specificity", 0))
    return replace(
        asked,
        n_positive=sizes[0],
        n_negative=sizes[1],
        n_for_sensitivity=totals.get("sensitivity"),
        n_for_specificity=totals.get("specificity"),
        power=power,
        variance=_formula(asked),
    )


def _formula(asked: Power) -> Message:
    if asked.versus is not None:
        return Method("Connor's formula for McNemar's test", cites=[CONNOR_1987])
    if asked.width is not None:
        return Method("Buderer's formula", cites=[BUDERER_1996])
    return Message("the normal approximation for one proportion")


def _check_aim(asked: Power, n_positive: float | None, n_rates: int) -> None:
    if [asked.width, asked.power, n_positive].count(None) != 2:
        raise InputError(
            "Give one of {width} (the precision wanted), {power} (to find the size of a test) "
            "and {n} (to find its power).",
            width=Option("width"),
            power=Option("power"),
            n=Option("n_positive"),
            about="width",
        )
    if n_rates > 1 and (asked.width is None or asked.versus is not None):
        raise InputError(
            "A test or a difference is of one rate. Plan for {first} and for {second} in turn, "
            "and take the larger size.",
            first=Option("sensitivity"),
            second=Option("specificity"),
            about="specificity",
        )


def _design(asked: Power, rate: float, key: str) -> Design:
    if asked.versus is not None:
        design = two_rates(rate, asked.versus, asked.correlation or 0)
    else:
        null = 0.5 if asked.null is None else asked.null
        design = Design(rate - null, null * (1 - null), rate * (1 - rate))
    side = {"greater": design.effect, "less": -design.effect}
    if asked.width is None and side.get(asked.alternative, abs(design.effect)) < 1e-12:
        raise InputError(
            "There is nothing to detect: {rate} must differ from the value that it is tested "
            "against, in the direction of {option}.",
            rate=Option(key),
            option=Option("alternative", asked.alternative),
            about=key,
        )
    return design


def two_rates(first: float, second: float, correlation: float) -> Design:
    """Give the design of McNemar's test, from the correlation of the two yes/no results.

    Connor (1987), Biometrics 43, 207-211.
    """
    spread = math.sqrt(first * (1 - first) * second * (1 - second))
    least, most = (
        (both - first * second) / spread
        for both in (max(0, first + second - 1), min(first, second))
    )
    if not least - 1e-12 <= correlation <= most + 1e-12:
        raise InputError(
            "Two tests with rates of {first:g} and {second:g} can have a correlation only from "
            "{least:.2f} to {most:.2f}. If you do not know it, leave out {option}.",
            first=first,
            second=second,
            least=math.ceil(100 * least) / 100,
            most=math.floor(100 * most) / 100,
            option=Option("correlation"),
            about="correlation",
        )
    discordant = first + second - 2 * (first * second + correlation * spread)
    return Design(first - second, discordant, discordant - (first - second) ** 2)
