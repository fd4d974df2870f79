"""Arrays as plain values for JSON."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from rocwise.results.arrays import Array


def as_lists(columns: Mapping[str, Array]) -> dict[str, Any]:
    """Turn each array into a list, with ``None`` for NaN."""
    return {name: np.where(np.isnan(v), np.array(None), v).tolist() for name, v in columns.items()}
