"""What an engine must offer: passes over batches, and one way to regroup them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Protocol, TypeVar

import numpy as np
import polars as pl

from rocwise.results.arrays import Array

T = TypeVar("T")

Piece = dict[str, Array]  # columns of one length

# Gives the pieces of a batch with their keys, and a summary of the batch that supports ``+``.
# A piece whose key is ``None`` is joined with no other.
Split = Callable[[Any], tuple[Iterable[tuple[int | None, Piece]], Any]]


class Stream(Protocol):
    """Batches that can be gone through again and again. Functions given to it must pickle."""

    def map(self, work: Callable[[Any], Any]) -> "Stream":
        """Give the stream of ``work(batch)``, computed anew in each pass; ``None`` is dropped."""

    def fold(self, work: Callable[[Any], T]) -> T | None:
        """Add up ``work(batch)`` with ``+``, in the same order each time; ``None`` if empty."""

    def regroup(self, split: Split, groups: int) -> tuple["Stream", Any]:
        """In one pass, give the stream of each key's joined pieces, and the summaries' sum."""


def through(steps: Iterable[Callable[[Any], Any]], batch: Any) -> Any:
    """Apply steps in turn. One that gives ``None`` drops the batch."""
    for step in steps:
        if (batch := step(batch)) is None:
            break
    return batch


def gathered(frames: Iterable[pl.DataFrame], rows: int) -> Iterator[pl.DataFrame]:
    """Cut and join frames into batches of about so many rows."""
    held: list[pl.DataFrame] = []
    for frame in (part for whole in frames for part in whole.iter_slices(rows)):
        if held and frame.schema != held[0].schema:
            yield pl.concat(held)
            held = []
        held.append(frame)
        if 2 * sum(map(len, held)) >= rows:
            yield pl.concat(held)
            held = []
    if held:
        yield pl.concat(held)


def joined(pieces: Sequence[Piece]) -> Piece:
    if len(pieces) == 1:
        return pieces[0]
    return {name: np.concatenate([piece[name] for piece in pieces]) for name in pieces[0]}


def added(total: Any, part: Any) -> Any:
    """Add two results of a pass, of which either may be ``None``."""
    return part if total is None else total if part is None else total + part
