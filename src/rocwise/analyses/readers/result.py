"""A reader study."""

from dataclasses import dataclass, replace
from typing import Any, Literal, Unpack

from rocwise.analyses.comparison.several import Comparisons
from rocwise.analyses.readers import tests
from rocwise.analyses.readers.accuracy import ReaderKeywords, Request, own_estimate
from rocwise.analyses.readers.findings import accuracy_in, components_of, design_of
from rocwise.analyses.readers.layout import Key
from rocwise.analyses.readers.names import find
from rocwise.analyses.readers.panels import Panels
from rocwise.analyses.readers.plan import ReaderPlan
from rocwise.analyses.readers.planning import plan
from rocwise.charts.plottable import Charts, Plottable
from rocwise.curve import Curve
from rocwise.document.prose import about
from rocwise.errors import UndefinedError, UnsupportedError
from rocwise.i18n import _
from rocwise.io.frames import make_table
from rocwise.points.mean_curves import exact_mean
from rocwise.results.caution import Caution, with_cautions
from rocwise.results.comparison import Alternative, Comparison
from rocwise.results.estimate import Estimate
from rocwise.results.mean_curve import MeanCurve

_MOST_POINTS = 20_000


@dataclass(frozen=True, eq=False, repr=False)
class ReaderStudy(Plottable[Literal["roc", "panels", "forest"]]):
    """Several readers' ratings of the same cases. Make it with `readers`.

    Its methods share these keywords.

    ``metric``, ``threshold``
        ``"auc"``, or ``"sensitivity"`` or ``"specificity"`` when a rating at or beyond the
        threshold is positive. An algorithm on another scale has its ``algorithm_threshold``.
    ``readers``, ``cases``
        ``"random"`` if the result is to hold for others like them, or ``"fixed"`` for these alone.
    ``covariance``
        ``"jackknife"`` or ``"delong"``.
    ``ci``, ``level``
        ``"standard"`` gives the published intervals and tests throughout. By default a mean has its
        interval on the logit scale, and that and any test with up to three readers are widened.

    Attributes
    ----------
    readers, modalities : tuple
        The one modality of a table that names none is ``None``.
    n, n_positive, n_negative : int
        The numbers of cases.
    is_complete : bool
        Whether every reader rated every case in every modality.

    References
    ----------
    Obuchowski and Rockette (1995). Communications in Statistics 24, 285-308.
    Hillis (2007). Statistics in Medicine 26, 596-619.
    """

    panels: Panels
    noticed: tuple[Caution, ...] = ()
    frame_kind: str = "polars"

    @property
    def readers(self) -> tuple[Any, ...]:
        return self.panels.readers

    @property
    def modalities(self) -> tuple[Any, ...]:
        return tuple(self.panels.by_modality)

    @property
    def n(self) -> int:
        return self.panels.n_cases

    @property
    def n_positive(self) -> int:
        return self.panels.n_positive

    @property
    def n_negative(self) -> int:
        return self.n - self.n_positive

    @property
    def is_complete(self) -> bool:
        return self.panels.is_complete

    @property
    def cautions(self) -> tuple[Caution, ...]:
        return self.noticed + self.panels.cautions

    def curve(self, reader: Any, modality: Any = None) -> Curve:
        """Give one reader's ROC curve, or the algorithm's.

        Returns
        -------
        Curve
        """
        modality, algorithm = self.panels.modality(modality), self.panels.algorithm
        known = [*self.panels.by_modality[modality], *([] if algorithm is None else [algorithm])]
        reader = find(reader, known, "reader")
        key = self.panels.algorithm_in(modality) if reader == algorithm else Key(modality, reader)
        return self.panels.ratings[key].curve

    def mean_curve(self, modality: Any = None) -> MeanCurve:
        """Average the readers' sensitivities at each specificity. Its area is the mean AUC.

        Returns
        -------
        MeanCurve
        """
        modality = self.panels.modality(modality)
        keys = [Key(modality, reader) for reader in self.panels.by_modality[modality]]
        mixture = [(1 / len(keys), self.panels.ratings[key].curve.source) for key in keys]
        return exact_mean(mixture, _MOST_POINTS)

    def by_reader(self, modality: Any = None, **how: Unpack[ReaderKeywords]) -> dict[Any, Estimate]:
        """Give each reader's own accuracy, with the interval of a single score.

        Returns
        -------
        dict
            An Estimate for each reader.
        """
        modality, request = self.panels.modality(modality), Request(**how)
        return {
            reader: own_estimate(self.panels.ratings[Key(modality, reader)].curve, request)
            for reader in self.panels.by_modality[modality]
        }

    def mean(self, modality: Any = None, **how: Unpack[ReaderKeywords]) -> Estimate:
        """Give the readers' mean accuracy in a modality, by default the AUC.

        Returns
        -------
        Estimate
            Its interval rests on that modality's ratings alone.
        """
        modality = self.panels.modality(modality)
        return tests.mean_of(
            self.panels, modality, self.panels.by_modality[modality], Request(**how)
        )

    auc = mean

    def compare(
        self,
        first: Any,
        second: Any,
        *,
        alternative: Alternative = "two-sided",
        margin: float | None = None,
        **how: Unpack[ReaderKeywords],
    ) -> Comparison:
        """Test the first modality's mean less the second's; with a ``margin``, for non-inferiority.

        Returns
        -------
        Comparison
            ``statistic`` is t, whose square is Obuchowski and Rockette's F.
        """
        pair = [find(each, self.modalities, "modality") for each in (first, second)]
        asked = tests.hypothesis(alternative, margin)
        return tests.between_modalities(self.panels, pair, Request(**how), asked)

    def compare_all(
        self,
        *,
        alternative: Alternative = "two-sided",
        margin: float | None = None,
        **how: Unpack[ReaderKeywords],
    ) -> Comparisons:
        """Compare every pair of modalities; among three or more, with Holm's adjustment.

        Returns
        -------
        Comparisons
            With an overall F test if three or more modalities have the same readers.
        """
        asked = tests.hypothesis(alternative, margin)
        found = tests.among_modalities(self.panels, Request(**how), asked)
        return replace(found, frame_kind=self.frame_kind)

    def compare_algorithm(
        self,
        modality: Any = None,
        *,
        alternative: Alternative = "two-sided",
        margin: float | None = None,
        **how: Unpack[ReaderKeywords],
    ) -> Comparison:
        """Test the algorithm's accuracy less the readers' mean in a modality.

        Returns
        -------
        Comparison
        """
        modality, asked = self.panels.modality(modality), tests.hypothesis(alternative, margin)
        return tests.against_algorithm(self.panels, modality, Request(**how), asked)

    def variance_components(self, **how: Unpack[ReaderKeywords]) -> dict[str, float]:
        """Estimate the model's variances from the readers of every modality. Some may be negative.

        Returns
        -------
        dict
            ``reader``, ``modality_by_reader``, ``error``, and the errors' covariances: ``cov1`` for
            one reader in two modalities, ``cov2`` for two readers in one, and ``cov3`` for two
            readers in two. One modality has only ``reader``, ``error`` and ``cov2``.
        """
        if not (found := components_of(self.panels, Request(**how))):
            raise UndefinedError("Variance components need the same readers in every modality.")
        return found

    def power(
        self,
        difference: float,
        *,
        power: float = 0.8,
        n_readers: int | None = None,
        n_cases: int | None = None,
        margin: float | None = None,
        **how: Unpack[ReaderKeywords],
    ) -> ReaderPlan:
        """Plan a study with this one as its pilot.

        It is for the comparison of the first two modalities or, with one, of the algorithm.

        Parameters
        ----------
        difference, margin
            The true difference to detect; or, with a margin of non-inferiority, to assume.
        power, n_readers, n_cases
            Give the readers to find the cases, the cases to find the readers, or both to find the
            power. By default there are as many readers as in the pilot, or more if that would take
            over 500 cases.

        Returns
        -------
        ReaderPlan

        References
        ----------
        Hillis, Obuchowski and Berbaum (2011). Academic Radiology 18, 129-142.
        """
        panels, request = self.panels, Request(**how)
        if not self.is_complete or (len(self.modalities) < 2 and panels.algorithm is None):
            raise UnsupportedError(
                "A pilot needs two modalities, or an algorithm, and every reader must have rated "
                "every case in each."
            )
        if len(self.modalities) < 2:
            differences = tests.algorithm_less_readers(panels, self.modalities[0], request)
        else:
            first, second = (
                panels.of_readers(m, self.readers, request) for m in self.modalities[:2]
            )
            differences = first - second
        share = self.n_positive / self.n
        return plan(differences, share, request, difference, margin, power, n_readers, n_cases)

    def table(self, **how: Unpack[ReaderKeywords]) -> Any:
        """Tabulate each reader's accuracy in each modality.

        Returns
        -------
        DataFrame
            ``modality``, ``reader``, ``n``, the metric, ``low`` and ``high``.
        """
        request, ratings = Request(**how), self.panels.ratings
        found = [
            own_estimate(each.curve, self.panels.request_for(key, request))
            for key, each in ratings.items()
        ]
        columns = {
            "modality": [key.modality for key in ratings],
            "reader": [key.reader for key in ratings],
            "n": [each.curve.n for each in ratings.values()],
            request.metric: [each.value for each in found],
            "low": [each.low for each in found],
            "high": [each.high for each in found],
        }
        return make_table(columns, self.frame_kind)

    def to_dict(self) -> dict[str, Any]:
        """Give the design and the analysis of the AUC as plain values, at full precision.

        Returns
        -------
        dict
            The attributes, with ``means``, ``by_reader``, ``comparisons`` and the like.
        """
        return design_of(self.panels) | accuracy_in(self.panels, Request()).to_dict()

    def __repr__(self) -> str:
        lines = [
            _(
                "Reader study of {readers} readers and {n:,} cases",
                readers=len(self.readers),
                n=self.n,
            )
        ]
        if min(map(len, self.panels.by_modality.values())) > 1:
            lines += (
                about("" if m is None else str(m), f"{self.mean(m)}") for m in self.modalities
            )
            lines += filter(None, [repr(self.compare_all())])
        return with_cautions("\n".join(lines), self.cautions)

    def _charts(self) -> Charts:
        from rocwise.analyses.readers.charts import READERS

        return READERS
