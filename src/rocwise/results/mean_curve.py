"""The average of several ROC curves."""

from dataclasses import dataclass, fields

from rocwise.results.arrays import Floats


@dataclass(frozen=True, slots=True, eq=False)
class MeanCurve:
    """The points of a mean ROC curve, from nobody positive to everybody.

    Attributes
    ----------
    fpr, sensitivity : ndarray
    sensitivity_sd, fpr_sd : ndarray or None
        Over folds, the standard deviation of each rate that was averaged.
    threshold : ndarray or None
        The thresholds, if the folds were averaged at them.
    """

    fpr: Floats
    sensitivity: Floats
    sensitivity_sd: Floats | None = None
    fpr_sd: Floats | None = None
    threshold: Floats | None = None

    def columns(self) -> dict[str, Floats]:
        """Give the curve as named arrays.

        Returns
        -------
        dict
            The attributes that this kind of average has.
        """
        named = {field.name: getattr(self, field.name) for field in fields(self)}
        return {name: column for name, column in named.items() if column is not None}
