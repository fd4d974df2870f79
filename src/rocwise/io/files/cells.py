"""What the text of one cell means. The rules are polars expressions, so they work at any size."""

import polars as pl

from rocwise.errors import InputError

# Marks for "no value". In a column of words, those in WORDS_FOR_NOTHING are real categories.
WORDS_FOR_NOTHING = ("none", "nil")
MISSING_MARKS = (
    *("", "-", "--", "---", "/", "\\", ".", "..", "...", "?", "*"),
    *("na", "n/a", "n.a.", "<na>", "nan", "-nan", "null", "\\n", "missing", "unknown", "not done"),
    *("未测", "未查", "未做", "未检", "未检测", "未检查", "未测定", "缺", "缺失", "不详", "未知"),
    *("未測", "未檢", "未檢測", "不詳"),
    *("#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"),
    *WORDS_FOR_NOTHING,
)
SAMPLED_COLUMNS = 200  # enough to show how a table is laid out and written
# The type of an ordered category whose file has not kept its order.
LOST_ORDER = pl.Categorical(pl.Categories("order lost", "rocwise"))
LIMIT = r"^(?:[<>]=?|[≤≥]) ?"

# Unicode's compatibility forms would also turn 10² into 102, so only these are replaced.
_PLAIN = (
    {chr(code + 0xFEE0): chr(code) for code in range(0x21, 0x7F)}
    | dict.fromkeys("−–—―‐‑", "-")
    | dict.fromkeys("\u00a0\u2009\u202f\u3000", " ")
    | dict.fromkeys("\0\u200b\u200e\u200f\ufeff", "")
    | {"≦": "≤", "⩽": "≤", "﹤": "<", "≧": "≥", "⩾": "≥", "﹥": ">", "’": "'", "∞": "inf"}
)


def is_readable(cells: pl.Series) -> bool:
    """Tell whether a column's type can stand for numbers or labels."""
    return not cells.dtype.is_nested() and cells.dtype not in (pl.Object, pl.Binary, pl.Duration)


def as_text(cells: pl.Series) -> pl.Series:
    if not is_readable(cells):
        raise InputError(
            "The column {column!r} holds {type}, not numbers or labels.",
            column=cells.name,
            type=str(cells.dtype),
        )
    return cells.cast(pl.String)


def tidy(text: pl.Expr) -> pl.Expr:
    """Spell cells plainly: half-width, lower case, without stray spaces, and never null."""
    return text.fill_null("").str.replace_many(_PLAIN).str.strip_chars().str.to_lowercase()


def is_missing(tidied: pl.Expr) -> pl.Expr:
    return tidied.is_in(MISSING_MARKS)


def is_number(tidied: pl.Expr, decimal: str) -> pl.Expr:
    """Tell which cells are numbers, percentages or limits, given the decimal mark."""
    point, group = ("\\.", ",") if decimal == "." else (",", "\\.")
    whole = f"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:[{group} '][0-9]{{3}})+)"
    digits = f"(?:{whole}(?:{point}[0-9]+)?|{point}[0-9]+)(?:e[+-]?[0-9]+| ?%)?"
    return tidied.str.contains(f"(?:{LIMIT}|^)[+-]?(?:{digits}|inf|infinity)$")


def plain_number(tidied: pl.Expr, decimal: str) -> pl.Expr:
    """Rewrite cells that are numbers as a computer writes them; a limit loses its sign."""
    marks = {".": "", ",": "", " ": "", "'": "", "%": "e-2"} | {decimal: "."}
    return tidied.str.replace(LIMIT, "").str.replace_many(marks)


def classify(cells: pl.Series) -> pl.DataFrame:
    """Give each ``cell`` with its tidied ``text``, and tell whether it is ``missing``, a number
    with a decimal ``point``, or one with a decimal ``comma``. ``1,234`` and ``7`` are both.
    """
    text = pl.col("text")
    frame = cells.to_frame("cell").lazy().with_columns(text=tidy(pl.col("cell")))
    return frame.with_columns(
        missing=is_missing(text), point=is_number(text, "."), comma=is_number(text, ",")
    ).collect()


def decimal_marks(classified: pl.DataFrame) -> set[str]:
    """Give the decimal marks for which some cell leaves no doubt, as ``0.5`` or ``1.234,5``."""
    point, comma = classified["point"], classified["comma"]
    return {mark for mark, sure in ((".", point & ~comma), (",", comma & ~point)) if sure.any()}


def file_marks(head: pl.DataFrame) -> set[str]:
    """Give the decimal marks that the first rows of a table show, across its columns."""
    return decimal_marks(classify(pl.concat(head[:, :SAMPLED_COLUMNS].get_columns())))
