"""What a laboratory writes beside a number: its unit, and an arrow if it is out of range."""

import polars as pl

from rocwise.io.files.cells import LIMIT, classify

_ARROWS = " ?[↑↓⬆⬇▲▼]+\ufe0f? ?"
_NUMBER = r"[<>=≤≥ +-]*[0-9.,' ]*?[0-9](?:e[+-]?[0-9]+)?"
# Not the rest of a date or a fraction, nor the letter of a grade such as 4a.
_UNIT = r"[\pL°℃‰--abc年月].*|[abc/]\pL.*|[年月]|[×*] ?10.*"
_COUNT_UNIT = r" 10[\^*].*"  # 5.6 10^9/L


def split_units(cells: pl.Series) -> pl.DataFrame:
    """Classify cells as `classify` does, once any ``unit`` and ``arrow`` are taken from them.

    The unit is spelled one way, and is empty for a bare number. A limit may go without one, so
    it then has null, as has any cell that is no number.
    """
    text = pl.col("text")
    bare = text.str.replace_all(_ARROWS, "")
    parts = bare.str.extract_groups(f"^(?<number>{_NUMBER}) ?(?<unit>{_UNIT}|{_COUNT_UNIT})$")
    has_unit = ~bare.str.contains(f"^{_NUMBER} ?%?$") & parts.struct["unit"].is_not_null()
    split = classify(cells).select(
        "missing",
        number=pl.when(has_unit).then(parts.struct["number"]).otherwise(bare),
        unit=pl.when(has_unit).then(parts.struct["unit"]).otherwise(pl.lit("")),
        arrow=bare != text,
    )
    unit = split["unit"].str.replace_many({"µ": "u", "μ": "u", " ": ""})
    is_number = pl.col("point") | pl.col("comma")
    return classify(split["number"]).with_columns(
        cell=cells,
        missing=split["missing"],
        arrow=split["arrow"],
        unit=pl.when(is_number & ~(text.str.contains(LIMIT) & (unit == ""))).then(unit),
    )


def odd_ones(cells: pl.DataFrame, kind: pl.Expr) -> pl.DataFrame:
    """Give the cells whose ``kind`` is not the most common one. Null is no kind."""
    kinds = cells.select(kind).to_series()
    if not kinds.count():
        return cells.clear()
    return cells.filter(kinds != kinds.drop_nulls().mode(maintain_order=True)[0])
