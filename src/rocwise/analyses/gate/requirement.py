"""How a requirement is written."""

import re
from typing import NamedTuple

from rocwise.errors import InputError
from rocwise.i18n import Option
from rocwise.study.settings import as_number

NON_INFERIOR = "non-inferior"
_SIGNS = {"≥": ">=", "≤": "<=", "==": "="}


class Requirement(NamedTuple):
    """A flat metric's name, a sign and a limit."""

    metric: str
    sign: str
    limit: float

    @classmethod
    def read(cls, written: str) -> "Requirement":
        """Read one.

        >>> Requirement.read("new.auc_low ≥ 80%")
        Requirement(metric='new.auc_low', sign='>=', limit=0.8)
        """
        found = re.fullmatch(r"\s*(\S.*?)\s*([<>=]=|[<>=≥≤])\s*([^<>=]+)", written)
        if not found or found[1].endswith("!") or (limit := as_number(found[3])) is None:
            raise InputError(
                "{option} takes a metric, a sign and a number, such as auc_low>=0.8, or "
                "non-inferior; not {value!r}. In a terminal, put it in quotes.",
                option=Option("require"),
                value=written,
                about="require",
            )
        return cls(found[1], _SIGNS.get(found[2], found[2]), limit)
