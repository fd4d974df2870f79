"""How a figure looks: the choices left to the user."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Literal, get_args

from rocwise.errors import InputError
from rocwise.i18n import Listing, Option

LegendPlace = Literal[
    "auto", "lower right", "lower left", "upper right", "upper left", "right", "below", "none"
]
LEGEND_PLACES = get_args(LegendPlace)
# The colour of each curve in turn, unless others are given.
COLORS = (
    *("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"),
    *("#332288", "#882255", "#999933", "#117733", "#aa4499", "#44aa99"),
)
# The least and the most that each number may be.
_RANGES = {"size": (40, 600), "font_size": (4, 36), "dpi": (50, 1200)}


@dataclass(frozen=True, slots=True, kw_only=True)
class Style:
    """The look of a figure.

    Parameters
    ----------
    title
        Stands above the figure.
    names
        New names by old name, or one name for each curve in turn.
    colors
        One for each curve in turn, in any form that matplotlib knows.
    colormap
        For curves coloured by threshold: ``"rainbow"``, or the name of a matplotlib colour map.
    size
        The figure's width, or its width and height, in millimetres.
    font, font_size
        A font family (or several, with commas), and the size of the axis labels in points.
    legend
        A corner such as ``"lower right"``, or ``"right"``, ``"below"`` or ``"none"``.
        ``"auto"`` takes a corner where it hides nothing, and otherwise goes outside.
    dpi
        The resolution of PNG and TIFF files.
    """

    title: str | None = None
    names: Mapping[str, str] | Sequence[str] = ()
    colors: Sequence[str] = ()
    colormap: str = "viridis"
    size: float | tuple[float, float] | None = None
    font: str | None = None
    font_size: float = 9
    legend: LegendPlace = "auto"
    dpi: int = 300

    def __post_init__(self) -> None:
        for name in ("names", "colors"):
            if isinstance(getattr(self, name), str):
                object.__setattr__(self, name, [getattr(self, name)])
        if self.legend not in LEGEND_PLACES:
            raise InputError(
                "The legend cannot stand at {place!r}. Choose among {places}.",
                about="legend",
                place=self.legend,
                places=Listing(LEGEND_PLACES, quoted=True),
            )
        for name, (least, most) in _RANGES.items():
            given = getattr(self, name)
            numbers = given if isinstance(given, Sequence) else [given]
            fit = (
                isinstance(number, Real) and least <= float(number) <= most for number in numbers
            )
            if not (all(fit) and len(numbers) in (1, 2)) and (name, given) != ("size", None):
                raise InputError(
                    "{option} must lie between {least} and {most}, not {given}. "
                    "Sizes are in millimetres and font sizes in points.",
                    about=name,
                    option=Option(name),
                    least=least,
                    most=most,
                    given=given,
                )
