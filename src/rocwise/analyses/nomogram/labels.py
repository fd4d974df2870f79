"""How a nomogram writes the values of its predictors."""

from typing import Any


def value_text(value: Any) -> str:
    """Write a level, or a number to four digits or else whole."""
    if not isinstance(value, float):
        return str(value)
    return f"{value:z.0f}" if 1000 <= abs(value) < 1e9 else f"{value:z.4g}"
