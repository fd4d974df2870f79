"""The result of comparing every pair among several."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from rocwise.io.frames import make_table
from rocwise.results.caution import Caution, with_cautions
from rocwise.results.comparison import Comparison, Test, shown_difference, shown_p
from rocwise.results.notebook import ShowsTable


@dataclass(frozen=True, slots=True, repr=False)
class Comparisons(ShowsTable):
    """The comparison of several results.

    Attributes
    ----------
    omnibus : Test or None
        The test that all are equal, where there is one.
    pairs : tuple of Comparison
    """

    omnibus: Test | None
    pairs: tuple[Comparison, ...]
    frame_kind: str = "polars"

    @property
    def cautions(self) -> tuple[Caution, ...]:
        tests = (*self.pairs, *([self.omnibus] if self.omnibus else []))
        return tuple(dict.fromkeys(caution for test in tests for caution in test.cautions))

    def table(self) -> Any:
        """Give a row for each pair.

        Returns
        -------
        DataFrame
            ``low`` and ``high`` agree with ``p_value``. ``adjusted_low`` and ``adjusted_high``
            agree with ``p_adjusted``, on which ``significant`` and, with a margin, ``passed`` rest.
        """
        pairs = self.pairs
        plain = [pair.difference for pair in pairs]
        adjusted = [shown_difference(pair) for pair in pairs]
        columns: dict[str, Any] = {
            "first": [pair.names[0] for pair in pairs],
            "second": [pair.names[1] for pair in pairs],
            "difference": _floats(each.value for each in plain),
            "low": _floats(each.low for each in plain),
            "high": _floats(each.high for each in plain),
            "p_value": _floats(pair.p_value for pair in pairs),
            "adjusted_low": _floats(each.low for each in adjusted),
            "adjusted_high": _floats(each.high for each in adjusted),
            "p_adjusted": _floats(map(shown_p, pairs)),
            "significant": [pair.significant for pair in pairs],
        }
        if pairs and pairs[0].margin is not None:
            columns["passed"] = [pair.passed for pair in pairs]
        return make_table(columns, self.frame_kind)

    def to_dict(self) -> dict[str, Any]:
        """Give the result as plain values, at full precision.

        Returns
        -------
        dict
            The attributes, by name.
        """
        omnibus = self.omnibus.to_dict() if self.omnibus else None
        return {"omnibus": omnibus, "pairs": [pair.to_dict() for pair in self.pairs]}

    def __repr__(self) -> str:
        lines = [self.omnibus._line()] if self.omnibus else []
        lines += [f"{' − '.join(pair.names)}: {pair._line()}" for pair in self.pairs]
        return with_cautions("\n".join(lines), self.cautions)


def _floats(values: Iterable[float | None]) -> list[float]:
    return [math.nan if value is None else float(value) for value in values]
