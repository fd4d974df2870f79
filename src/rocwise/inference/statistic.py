"""What a statistic of the tally provides. Intervals and tests follow from it."""

from abc import ABC, abstractmethod
from typing import Any

from rocwise.ranking.source import Influence, Source
from rocwise.ranking.tally import Tally


class Statistic(ABC):
    """A number that adds up over the blocks of a pooled tally.

    ``name`` is a text of the catalogue. ``stratified`` says that the value does not depend on
    the class mix, so that a bootstrap holds the class sizes fixed.
    """

    name: str
    stratified = True

    @abstractmethod
    def part(self, block: Tally) -> Any:
        """Give one block's part of the value, working along the last axis."""

    @abstractmethod
    def influence(self, source: Source, value: float) -> Influence:
        """Give the derivative of the statistic, whose ``value`` is known, by a row's weight."""

    def value(self, source: Source) -> float:
        return float(sum(source.map(self.part)))
