"""Ten million cached rows on Spark, beside its own Evaluator."""

import os
import sys

import rocwise as rw
from benchmarks.timing import Row, best


def rows(quick):
    from pyspark.ml.evaluation import BinaryClassificationEvaluator
    from pyspark.sql import SparkSession

    os.environ.update(PYSPARK_PYTHON=sys.executable, SPARK_LOCAL_IP="127.0.0.1")
    spark = (
        SparkSession.builder.master("local[2]")
        .config("spark.driver.memory", "6g")
        .config("spark.ui.enabled", "false")
        .config("spark.ui.showConsoleProgress", "false")
        .getOrCreate()
    )
    labels = spark.range(10**7, numPartitions=4).selectExpr("double(rand(1) < 0.3) as label")
    frame = labels.selectExpr("label", "randn(2) + label as score").cache()
    frame.count()
    ours, auc = best(lambda: rw.roc("label", "score", data=frame).auc().value, 3, budget=30)
    theirs, binned = best(
        lambda: BinaryClassificationEvaluator(rawPredictionCol="score").evaluate(frame)
    )
    columns = frame.toArrow()
    assert auc == rw.roc(columns["label"], columns["score"]).auc().value
    spark.stop()
    yield Row(
        "AUC of 10⁷ rows on Spark",
        ours,
        "BinaryClassificationEvaluator",
        theirs,
        10,
        f"exact; its bins are off by {abs(auc - binned):.0e}",
    )
