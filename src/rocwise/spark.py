"""An exact Evaluator for Spark ML. `roc` itself takes a Spark DataFrame as ``data``."""

from typing import Any, Self

from rocwise.binary import roc
from rocwise.errors import missing_extra
from rocwise.validation.options import check_choice

try:
    from pyspark import keyword_only
    from pyspark.ml import evaluation
    from pyspark.ml.functions import vector_to_array
    from pyspark.ml.linalg import VectorUDT
    from pyspark.ml.param import Param, Params, TypeConverters
    from pyspark.ml.param.shared import HasLabelCol, HasRawPredictionCol, HasWeightCol
    from pyspark.ml.util import DefaultParamsReadable, DefaultParamsWritable
except ImportError as error:
    raise missing_extra("spark") from error


class Evaluator(
    evaluation.Evaluator,
    HasLabelCol,
    HasRawPredictionCol,
    HasWeightCol,
    DefaultParamsReadable["Evaluator"],
    DefaultParamsWritable,
):
    """Stands in for ``BinaryClassificationEvaluator``, without its binning.

    It has the same keywords, getters and setters. ``metricName`` is ``"areaUnderROC"`` or
    ``"areaUnderPR"`` (average precision), and ``numBins`` changes nothing. The score is a number,
    or the second element of a vector. By default it is the column ``probability`` where there is
    one: for naive Bayes, the raw prediction of one class alone does not rank the rows.
    """

    _input_kwargs: dict[str, Any]  # set by keyword_only

    metricName: Param[str] = Param(
        Params._dummy(), "metricName", "areaUnderROC or areaUnderPR", TypeConverters.toString
    )
    numBins: Param[int] = Param(
        Params._dummy(), "numBins", "unused: scores are never binned", TypeConverters.toInt
    )

    @keyword_only
    def __init__(
        self,
        *,
        rawPredictionCol: str = "rawPrediction",
        labelCol: str = "label",
        metricName: str = "areaUnderROC",
        weightCol: str | None = None,
        numBins: int = 1000,
    ) -> None:
        super().__init__()
        self._setDefault(metricName="areaUnderROC", numBins=1000)
        self._set(**self._input_kwargs)

    @keyword_only
    def setParams(
        self,
        *,
        rawPredictionCol: str = "rawPrediction",
        labelCol: str = "label",
        metricName: str = "areaUnderROC",
        weightCol: str | None = None,
        numBins: int = 1000,
    ) -> Self:
        return self._set(**self._input_kwargs)

    def setRawPredictionCol(self, value: str) -> Self:
        return self._set(rawPredictionCol=value)

    def setLabelCol(self, value: str) -> Self:
        return self._set(labelCol=value)

    def setWeightCol(self, value: str) -> Self:
        return self._set(weightCol=value)

    def setMetricName(self, value: str) -> Self:
        return self._set(metricName=value)

    def setNumBins(self, value: int) -> Self:
        return self._set(numBins=value)

    def getNumBins(self) -> int:
        return self.getOrDefault(self.numBins)

    def getMetricName(self) -> str:
        return self.getOrDefault(self.metricName)

    def _evaluate(self, dataset: Any) -> float:
        metric = self.getMetricName()
        check_choice("metricName", metric, ("areaUnderROC", "areaUnderPR"))
        score = self.getRawPredictionCol()
        if not self.isSet(self.rawPredictionCol) and "probability" in dataset.columns:
            score = "probability"
        if score in dataset.columns and isinstance(dataset.schema[score].dataType, VectorUDT):
            dataset = dataset.withColumn(score, vector_to_array(dataset[score])[1])
        weight = (self.getWeightCol() or None) if self.isSet(self.weightCol) else None
        curve = roc(self.getLabelCol(), score, data=dataset, weight=weight)
        return (curve.auc() if metric == "areaUnderROC" else curve.pr_auc()).value
