"""Finding the header among the first rows of a grid, and naming the columns from it."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
import polars as pl

from rocwise.io.files.cells import SAMPLED_COLUMNS, classify
from rocwise.validation.names import fitting_columns, name_key

_UNIT = re.compile(
    r"[(（\[].*|.*[/%℃°].*|[mµμnpkfd]?[glm]|cm|[cm]m[23²³]|mmhg|kpa|bpm|i?u|ms|sec|points?"
    r"|scores?|yrs?|years?|months?|weeks?|days?|hours?|minutes|岁|天|分|秒|次|个|周|个?月|小时|分钟",
    re.IGNORECASE,
)
# When or where something was measured, which means nothing without the heading above it.
_OCCASION = re.compile(
    r"[\d.]+ ?(h|hrs?|hours?|d|days?|w|wk|weeks?|m|mo|months?|min|y|years?|小时|天|周|个?月|年)"
    r"|([dtwmv]|pod|day|week|month|visit) ?\d+|第.{1,4}|.{0,4}[前后後]([\d一二三].{0,4})?"
    r"|(入院|入科|出院|基线|术中).{0,4}|[左右][侧眼]?|首次|末次|峰值|结果|数值"
    r"|baseline|(at |on )?(admission|discharge)|before|after|(pre|post)([- ].*|op.*)?|left|right"
    r"|first|last|peak|min|max|mean|value|result|serum|plasma|urine|csf|血清|血浆|尿液",
    re.IGNORECASE,
)


class Head:
    """The first rows of a grid, with the numbers and the words among them told apart."""

    def __init__(self, cells: pl.DataFrame, needs: Sequence[str]) -> None:
        self.rows, self.needs = cells.rows(), needs
        cells = cells[:, :SAMPLED_COLUMNS]
        kinds = classify(pl.concat(cells.get_columns()))
        shape = cells.width, cells.height
        self.number = (kinds["point"] | kinds["comma"]).to_numpy().reshape(shape).T
        self.word = ~kinds["missing"].to_numpy().reshape(shape).T & ~self.number
        lower = slice(cells.height // 2, None)
        self.numeric = self.number[lower].sum(axis=0) > self.word[lower].sum(axis=0)
        self.counts = [Counter(column) for column in cells]

    def find_header(self) -> int:
        """Take the first wide row with the names needed, or else the one above the data."""
        filled = [sum(map(bool, self.merged(row))) for row in range(len(self.rows))]
        usual = sorted(filled)[len(filled) // 2]
        wide = [row for row, n in enumerate(filled) if 2 * n > usual]
        if self.needs:
            for row in wide:
                names = self.names(row)
                if all(fitting_columns(need, names) for need in self.needs):
                    return row
        header = wide[0]
        for row in wide[1:]:
            if self.is_heading(row) and not self.holds_units(row, strictly=True):
                header = row
            elif self.is_heading(header) or self.number[row, self.numeric].all():
                break
        return header

    def is_heading(self, row: int) -> bool:
        """Tell whether a row has words above the numbers, no number, and no label of the data."""
        labels = (
            self.counts[place][self.rows[row][place]] for place in np.flatnonzero(self.word[row])
        )
        return (
            bool(self.word[row, self.numeric].any())
            and not self.number[row].any()
            and max(labels) == 1
        )

    def holds_units(self, row: int, *, strictly: bool = False) -> bool:
        """Tell whether a row holds units or, less strictly, a second set of names."""
        if row + 1 >= len(self.rows):
            return False
        if not self.is_heading(row):
            return set(self.rows[row]) <= {"-", None} and bool(self.numeric.any())
        words = [self.rows[row][place] for place in np.flatnonzero(self.word[row] & self.numeric)]
        units = [word for word in words if len(word) < 16 and _is_unit(word)]
        return 2 * len(units) > len(words) or (not strictly and len(set(words)) > 1)

    def merged(self, row: int) -> list[str | None]:
        """Give a row in which each blank takes the cell above, from which it may be merged."""
        above = self.rows[row - 1]
        if not row or sum(map(bool, above)) < 2:
            return list(self.rows[row])
        return [cell or upper for cell, upper in zip(self.rows[row], above, strict=True)]

    def names(self, row: int) -> list[str]:
        """Give a row as names, completed from the rows above and below, and all different."""
        names = self._under_headings(row)
        if self.holds_units(row + 1):
            names = self._over_units(names, row + 1)
        return told_apart(names)

    def _under_headings(self, row: int) -> list[str]:
        """Put the heading of its group before a name that occurs twice, or only qualifies it."""
        names = _tidied(self.merged(row))
        if not row:
            return names
        above, counts = _tidied(self.rows[row - 1]), Counter(names)
        has_groups = sum(map(bool, above)) > 1
        own = _tidied(self.rows[row])
        # Beside a unit, any word that has a heading to itself is a unit too.
        has_units = names != own and any(map(_is_unit, own))
        group, is_qualified = "", False
        for place, (heading, cell) in enumerate(zip(above, own, strict=True)):
            if heading:  # one in the first column may be a title
                is_unit = has_units and all(above[place + 1 : place + 2])
                group, is_qualified = heading, bool(place and (is_unit or _qualifies(cell)))
            is_twice = has_groups and counts[cell] > 1
            if group and cell and (is_twice or (is_qualified and not self._is_needed(cell))):
                names[place] = _joined(group, cell)
        return names

    def _over_units(self, names: list[str], row: int) -> list[str]:
        """Add to each name its unit or, if it stands over several columns, the name below."""
        below = [*_tidied(self.rows[row]), ""]
        continues = [
            bool(cell and not name) for name, cell in zip([*names, ""], below, strict=True)
        ]
        joined, group = list(names), ""
        for place, name in enumerate(names):
            group, cell = name or group, below[place]
            has_unit = _is_unit(cell) and self.numeric[place : place + 1].all()
            is_spanned = cell and (continues[place] or continues[place + 1])
            if is_spanned or (has_unit and not (self._is_needed(name) and names.count(name) == 1)):
                joined[place] = _joined(group, cell)
        return joined

    def _is_needed(self, name: str) -> bool:
        """Tell whether a column is asked for by this short name, which it then keeps."""
        return name_key(name) in map(name_key, self.needs)


def told_apart(cells: Sequence[str | None]) -> list[str]:
    """Tidy some names, and number those that occur more than once."""
    names = _tidied(cells)
    counts, seen = Counter(names), Counter[str]()
    for place, name in enumerate(names):
        if name and counts[name] > 1:
            seen[name] += 1
            names[place] = f"{name} ({seen[name]})"
    return names


def _tidied(cells: Sequence[str | None]) -> list[str]:
    return [" ".join((cell or "").split()) for cell in cells]


def _joined(name: str, qualifier: str) -> str:
    if name and _is_unit(qualifier) and qualifier[0] not in "(（[":
        return f"{name} ({qualifier})"
    return f"{name} {qualifier}".strip()


def _qualifies(word: str) -> bool:
    return _is_unit(word) or bool(_OCCASION.fullmatch(word))


def _is_unit(word: str) -> bool:
    is_name_with_unit = re.match(r"[^(（\[]+[(（\[]", word)
    return len(word) > 0 and word != "/" and not is_name_with_unit and bool(_UNIT.fullmatch(word))
