"""From a column of text to numbers: decimal marks, percentages, detection limits and ratings."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl

from rocwise.errors import InputError
from rocwise.i18n import Listing, Option
from rocwise.io.files.cells import LIMIT, classify, decimal_marks, plain_number
from rocwise.io.files.describe import MOST_CATEGORIES
from rocwise.io.files.labels import parse_labels
from rocwise.io.files.ratings import known_order
from rocwise.io.files.units import odd_ones, split_units
from rocwise.results.arrays import Array, Bools
from rocwise.results.caution import Caution
from rocwise.validation.column import Labels, Numbers
from rocwise.validation.convert import as_numbers
from rocwise.validation.spelling import label_key

_TEXT = pl.col("text")
_IS_NUMBER = pl.col("point") | pl.col("comma")


@dataclass(frozen=True, slots=True)
class Place:
    """Where a column stands: for messages, and to settle what ``1,234`` means.

    ``decimal`` is given a cell that reads both ways, and whether it stands among whole numbers
    such as 767. It answers with the decimal mark that the rest of the file points to, if any.
    """

    name: str
    row_number: Callable[[int], int]
    decimal: Callable[[str, bool], str | None]
    about: str | None = None

    def facts(self, cells: pl.DataFrame) -> dict[str, Any]:
        """Give the fields of an error about the first of some cells."""
        row, cell = self.row_number(cells["row"][0]), cells["cell"][0].strip()[:60]
        return {"about": self.about, "column": self.name, "row": row, "cell": cell}


def parse_numbers(cells: pl.Series, place: Place) -> Numbers:
    """Read text as numbers. Whole numbers stay integers, and text that is no number stops."""
    plain = cells.cast(pl.Float64, strict=False).fill_nan(None)
    if plain.count() == cells.count() and not may_be_thousands(cells):
        return _cast(cells, place.name)
    odd = _classify_rows(cells, plain.is_null() & cells.is_not_null()).filter(~pl.col("missing"))
    if (words := odd.filter(~_IS_NUMBER)).height:
        if (annotated := _without_units(cells, place)) is not None:
            return annotated
        raise _not_numbers(cells, words, plain.count() + odd.height - words.height, place)
    decimal, cautions = _decimal_mark(cells, plain, odd, place)
    if decimal == ",":  # 1.234 is then a thousand and more
        odd = pl.concat([odd, _classify_rows(cells, _thousands_like(cells))])
    has_point = pl.col("point") & (~pl.col("comma") | (decimal == "."))
    number = pl.when(has_point).then(plain_number(_TEXT, ".")).otherwise(plain_number(_TEXT, ","))
    rewritten = cells.set(plain.is_null(), None).scatter(odd["row"], odd.select(number).to_series())
    numbers = replace(_cast(rewritten, place.name), cautions=cautions)
    present = rewritten.is_not_null().to_numpy()
    _check_percentages(present & (numbers.values != 0), odd, place)
    limits = odd.filter(_TEXT.str.contains(LIMIT))
    return _rank_limits(numbers, present, limits) if limits.height else numbers


def rank_levels(labels: Labels, levels: Sequence[object], place: Place) -> Numbers | None:
    """Number ratings from 1 by their place in ``levels``; ``None`` for some other column."""
    ranks = {label_key(level): rank for rank, level in enumerate(levels, 1)}
    if len(ranks) < len(levels):
        raise InputError(
            "{option} names a rating twice: {levels}.",
            about="levels",
            option=Option("levels"),
            levels=Listing(levels, quoted=True),
        )
    by_code = [ranks.get(label_key(value), 0) for value in labels.values]
    values = np.array([*by_code, -1])[labels.codes]
    if all(by_code):
        return Numbers(labels.name, values, labels.missing, dict(enumerate(map(str, levels), 1)))
    if np.count_nonzero(by_code) < 2 or (values == 0).sum() > (values > 0).sum():
        return None
    row = int(np.argmax(values == 0))
    raise InputError(
        "Row {row} of the column {column!r} holds {cell!r}, which {option} does not list. "
        "Correct the cell, or add that rating in its place.",
        about="levels",
        row=place.row_number(row),
        column=labels.name,
        cell=labels.values[labels.codes[row]],
        option=Option("levels"),
    )


def _without_units(cells: pl.Series, place: Place) -> Numbers | None:
    """Read numbers that have one unit throughout, or arrows. Give ``None`` for other text."""
    if known_order(_few_labels(cells, place)):
        return None
    split = split_units(cells).with_row_index("row")
    filled = split.filter(~pl.col("missing"))
    words = filled.filter(~_IS_NUMBER)
    if 2 * words.height >= filled.height or (words.height and not _is_annotated(filled)):
        return None
    if words.height:
        raise _not_a_number(words, place)
    if (odd := odd_ones(filled, pl.col("unit"))).height:
        usual = place.facts(filled.drop_nulls("unit").join(odd, "row", "anti").sort("row"))
        raise InputError(
            "The column {column!r} mixes units: row {row} holds {cell!r}, and row {other_row} "
            "holds {other!r}. Give every cell in one unit, or leave the unit out of all.",
            other_row=usual["row"],
            other=usual["cell"],
            **place.facts(odd),
        )
    numbers = parse_numbers(split["text"].alias(place.name), place)
    cautions = list(numbers.cautions)
    if (with_unit := filled.filter(pl.col("unit") != "")).height:
        cautions.append(
            Caution(
                "unit-in-cells",
                "In {column}, the cells share one unit, as in {cell}, and their numbers were used.",
                column=place.name,
                cell=place.facts(with_unit)["cell"],
            )
        )
    if (with_arrow := filled.filter("arrow")).height:
        cautions.append(
            Caution(
                "arrows",
                "In {column}, the arrows beside numbers, as in {cell}, were ignored (cells: "
                "{count:,}).",
                column=place.name,
                cell=place.facts(with_arrow)["cell"],
                count=with_arrow.height,
            )
        )
    return replace(numbers, cautions=tuple(cautions))


def _is_annotated(filled: pl.DataFrame) -> bool:
    return filled.select((pl.col("arrow") | (pl.col("unit") != "")).any()).item()


def _cast(plain: pl.Series, name: str) -> Numbers:
    """Give plainly written numbers in the first type that holds them all."""
    for dtype in (pl.Int64, pl.UInt64):
        with suppress(pl.exceptions.InvalidOperationError):
            plain.head(100).cast(dtype)  # fail early if the column will fail
            whole = plain.cast(dtype)
            missing = whole.is_null().to_numpy() if whole.has_nulls() else None
            return Numbers(name, whole.fill_null(0).to_numpy(), missing)
    return as_numbers(plain.cast(pl.Float64).to_numpy(), name)


def _thousands_like(cells: pl.Series) -> pl.Series:
    return cells.str.contains(r"^[+-]?[1-9][0-9]{0,2}\.[0-9]{3}$")


def may_be_thousands(plain: pl.Series) -> bool:
    """Tell whether a column has points, and all of them stand as in 1.234."""
    dotted = plain.filter(plain.str.contains(".", literal=True))
    return (
        len(dotted) > 0
        and _thousands_like(dotted.head(100)).all()
        and _thousands_like(dotted).all()
    )


def _classify_rows(cells: pl.Series, chosen: pl.Series) -> pl.DataFrame:
    return classify(cells.filter(chosen)).with_columns(row=chosen.arg_true())


def _few_labels(cells: pl.Series, place: Place) -> tuple[Any, ...]:
    is_few = cells.drop_nulls().n_unique() <= MOST_CATEGORIES
    return parse_labels(cells, place.name).values if is_few else ()


def _not_numbers(cells: pl.Series, words: pl.DataFrame, numbers: int, place: Place) -> InputError:
    found = _few_labels(cells, place)
    if levels := known_order(found):
        return InputError(
            "The column {column!r} holds ratings, such as {cell!r} in row {row}. Give their "
            "order, lowest first, as in {option}.",
            option=Option("levels", ",".join(map(str, levels))),
            **place.facts(words),
        )
    signs = words["text"].str.contains(r"\+$").any()
    if (numbers > words.height and not signs) or not found:
        return _not_a_number(words, place)
    return InputError(
        "The column {column!r} holds text, such as {cell!r} in row {row}. If {found} are "
        "ratings, give them all in order, lowest first, with {option}.",
        found=Listing(found, quoted=True),
        option=Option("levels"),
        **place.facts(words),
    )


def _not_a_number(words: pl.DataFrame, place: Place) -> InputError:
    return InputError(
        "Row {row} of the column {column!r} holds {cell!r}, which is not a number (cells "
        "like that: {count:,}). Correct it, or leave it blank if the value is missing.",
        count=words.height,
        **place.facts(words),
    )


def _decimal_mark(
    cells: pl.Series, plain: pl.Series, odd: pl.DataFrame, place: Place
) -> tuple[str, tuple[Caution, ...]]:
    """Settle the decimal mark by the column's own cells, or failing that by the file's."""
    dotted = plain.is_not_null() & cells.str.contains(".", literal=True)
    in_doubt = _thousands_like(cells)
    sure = dotted & ~in_doubt
    # Of the plain cells, one that must have a decimal point and one that may not speak for all.
    witnesses = (sure & sure.is_first_distinct()) | (in_doubt & in_doubt.is_first_distinct())
    marked = pl.concat([odd, _classify_rows(cells, witnesses)])
    # Limits have no say: a sheet holds them as typed, beside number cells that have a point.
    own = _one_mark(marked.filter(~_TEXT.str.contains(LIMIT)), place)
    other_marks = "|".join([*({"[.]", "[,]"} - {f"[{own}]"}), "^[0-9]+ [0-9]+$"])
    doubtful = marked.filter(pl.col("point") & pl.col("comma") & _TEXT.str.contains(other_marks))
    if not doubtful.height:
        return own or ".", ()
    text = doubtful["text"][0]
    among_wholes = not own and cells.str.contains("^[+-]?[1-9][0-9]{1,2}$").any()
    elsewhere = place.decimal(text, among_wholes) if " " not in text else own or "."
    decimal = own or elsewhere
    if decimal is None:
        as_decimal, as_thousands = ("point", "comma") if "." in text else ("comma", "point")
        raise InputError(
            "Row {row} of the column {column!r} holds {cell!r}, and it is not clear whether its "
            "mark is for decimals or thousands. For decimals give {decimals}, and for thousands "
            "give {thousands}.",
            decimals=Option("decimal", as_decimal),
            thousands=Option("decimal", as_thousands),
            **place.facts(doubtful) | {"about": "decimal"},
        )
    if elsewhere not in (decimal, None):
        raise InputError(
            "Row {row} of the column {column!r} holds {cell!r}, and it is not clear whether its "
            "mark is for decimals or thousands. Save the column without thousands marks, and with "
            "a decimal point or as number cells.",
            **place.facts(doubtful),
        )
    caution = Caution(
        "thousands-mark",
        "In {column}, the mark in {cell} was read as a thousands mark.",
        column=place.name,
        cell=text,
    )
    return decimal, () if decimal in text else (caution,)


def _one_mark(marked: pl.DataFrame, place: Place) -> str:
    """Give the decimal mark that some cells must have, if any; stop if they have both."""
    marks = decimal_marks(marked)
    if len(marks) == 2:
        point = place.facts(marked.filter(~pl.col("comma")))
        raise InputError(
            "The column {column!r} mixes decimal marks: row {row} holds {cell!r}, and row "
            "{other_row} holds {other!r}. Write them all one way.",
            other_row=point["row"],
            other=point["cell"],
            **place.facts(marked.filter(~pl.col("point"))),
        )
    return "".join(marks)


def _check_percentages(nonzero: Bools, odd: pl.DataFrame, place: Place) -> None:
    """Stop where 12% stands beside 15, which may mean 15% or 1500%."""
    percentages = odd.filter(_TEXT.str.ends_with("%"))
    bare = nonzero.copy()
    bare[percentages["row"].to_numpy()] = False
    if percentages.height and bare.any():
        raise InputError(
            "The column {column!r} mixes percentages, such as {cell!r} in row {row}, with bare "
            "numbers, as in row {other_row}. Write them all one way.",
            other_row=place.row_number(int(bare.argmax())),
            **place.facts(percentages),
        )


def _rank_limits(numbers: Numbers, present: Bools, limits: pl.DataFrame) -> Numbers:
    """Move each limit to the next float beyond it, and say what was done."""
    rows, below = limits["row"].to_numpy(), limits["text"].str.contains("^[<≤]").to_numpy()
    values = numbers.values.astype(np.float64)
    stated, measured = values[rows], np.sort(np.delete(values, rows)[np.delete(present, rows)])
    with np.errstate(over="ignore", under="ignore"):
        values[rows] = np.nextafter(stated, np.where(below, -np.inf, np.inf))
    ranked, first = np.unique(values[rows], return_index=True)
    texts = limits["text"].gather(first).to_list()
    kept = Caution(
        "detection-limit",
        "In {column}, results given as a limit ({cells}) were kept, and ranked just beyond it: "
        "{count:,} of {total:,} cells.",
        column=numbers.name,
        cells=Listing(texts, most=4),
        count=len(rows),
        total=len(rows) + len(measured),
    )
    passed = _passed_limits(measured, stated[first], below[first], texts, numbers.name)
    words = dict(zip(ranked.tolist(), texts, strict=True))
    return replace(numbers, values=values, words=words, cautions=(*numbers.cautions, kept, *passed))


def _passed_limits(
    measured: Array, stated: Array, below: Bools, texts: list[str], name: str
) -> Iterator[Caution]:
    """Yield a caution for each limit that some measured values lie beyond."""
    under = np.searchsorted(measured, stated, "left")
    over = len(measured) - np.searchsorted(measured, stated, "right")
    counts = np.where(below, under, over)
    for at in np.flatnonzero(counts)[:4]:
        fields = {"column": name, "cell": texts[at], "limit": stated[at], "count": int(counts[at])}
        if below[at]:
            yield Caution(
                "values-past-limit",
                "In {column}, {cell} was ranked just under {limit:g}, but {count:,} of the "
                "measured values lay below that limit.",
                **fields,
            )
        else:
            yield Caution(
                "values-past-limit",
                "In {column}, {cell} was ranked just over {limit:g}, but {count:,} of the "
                "measured values lay above that limit.",
                **fields,
            )
