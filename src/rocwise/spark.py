"""An exact Evaluator for Spark ML. `roc` itself takes a Spark DataFrame as ``data``."""

from typing import Any

from rocwise.binary import roc
from rocwise.errors import missing_extra
from rocwise.validation.options import check_choice

try:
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

    It takes ``labelCol``, ``rawPredictionCol``, ``weightCol`` and ``metricName``, which is
    ``"areaUnderROC"`` or ``"areaUnderPR"`` (average precision). The score is a number, or the
    second element of a vector. By default it is the column ``probability`` where there is one:
    for naive Bayes, the raw prediction of one class alone does not rank the rows.
    """

    metricName: Param[str] = Param(
        Params._dummy(), "metricName", "areaUnderROC or areaUnderPR", TypeConverters.toString
    )

    def __init__(self, **params: str) -> None:
        super().__init__()
        self._setDefault(metricName="areaUnderROC")
        self._set(**params)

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
        weight = self.getWeightCol() if self.isSet(self.weightCol) else None
        curve = roc(self.getLabelCol(), score, data=dataset, weight=weight)
        return (curve.auc() if metric == "areaUnderROC" else curve.pr_auc()).value
