"""Spark with two executor processes on this machine gives the answers and errors of arrays."""

import os
import pickle
import shutil
import sys
from unittest import mock

import polars as pl
import pytest

import rocwise as rw
from rocwise.io.out_of_core import source, survey
from tests.io.out_of_core.same import assert_same, table

if not os.environ.get("CI"):
    pytest.importorskip("pyspark", reason="the spark extra is not installed")
    if not shutil.which("java") and not os.environ.get("JAVA_HOME"):
        pytest.skip("Spark needs Java 17 or later, and none was found", allow_module_level=True)

# Py4J and PySpark leave sockets to the garbage collector, and warn about newer pandas.
pytestmark = [pytest.mark.filterwarnings("ignore"), pytest.mark.xdist_group("spark")]


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    import pyspark
    from pyspark.sql import SparkSession

    env = {
        "PYSPARK_PYTHON": sys.executable,
        "SPARK_HOME": pyspark.__path__[0],
        "SPARK_LOCAL_IP": "127.0.0.1",
        "SPARK_WORKER_DIR": str(tmp_path_factory.mktemp("workers")),
        "SPARK_SCALA_VERSION": "2.13",
    }
    with mock.patch.dict(os.environ, env):
        session = (
            SparkSession.builder.master("local-cluster[2,1,1024]")
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.ui.enabled", "false")
            .config("spark.ui.showConsoleProgress", "false")
            .config("spark.sql.shuffle.partitions", "4")
            .config("spark.sql.warehouse.dir", str(tmp_path_factory.mktemp("warehouse")))
            .getOrCreate()
        )
        yield session
        session.stop()


def on_spark(spark, frame, folder):
    """Give the rows in three partitions, of which one is empty."""
    frame.write_parquet(folder / "rows.parquet")
    rows = spark.read.parquet(str(folder / "rows.parquet"))
    parts = [rows.where("truth = 'control' and count = 0"), rows.where("count < 0")]
    return parts[0].union(parts[1]).union(rows.where("not (truth = 'control' and count = 0)"))


def test_ranges_are_shuffled_and_ranked_on_the_executors(spark, tmp_path):
    frame = table("half tied", 400_000)
    with mock.patch.object(source, "BYTES_PER_RANKED_ROW", 20_000):
        curve = assert_same(on_spark(spark, frame, tmp_path), frame, every_point=False)
    assert len(curve.source.map(len)) > 2
    assert os.getpid() not in curve.source.map(lambda block: len(block) > 1 and os.getpid())
    thinned = curve.points(most=200).select("tp", "fp").rows()
    assert set(thinned) <= set(rw.roc(*frame["truth", "score"]).points().select("tp", "fp").rows())
    with pytest.raises(rw.UnsupportedError, match="Spark cannot be pickled"):
        pickle.dumps(curve)


@pytest.mark.parametrize("kind", ["rare positives", "few scores"])
def test_no_shuffle_is_needed(spark, tmp_path, kind):
    frame = table(kind, 2 * survey.FEW_SCORES)
    with mock.patch("rocwise.io.out_of_core.spark.SparkStream.regroup", side_effect=AssertionError):
        found = rw.roc(
            "truth", "score", data=on_spark(spark, frame, tmp_path), weight="weight"
        ).auc()
        wanted = rw.roc("truth", "score", data=frame, weight="weight").auc()
        assert (found.value, found.se) == pytest.approx((wanted.value, wanted.se), rel=1e-12)


def test_a_task_that_fails_once_is_retried(spark, tmp_path):
    frame, marks = table("distinct", 400_000), tmp_path / "failed"
    marks.mkdir()

    def fail_first_attempts(batches):
        from pyspark import TaskContext

        task = TaskContext.get()
        yield from batches
        if task.partitionId() == 0 and task.attemptNumber() == 0:
            (marks / str(task.stageId())).touch()
            raise RuntimeError("a lost executor")

    rows = on_spark(spark, frame, tmp_path)
    curve = rw.roc("truth", "score", data=rows.mapInArrow(fail_first_attempts, rows.schema))
    assert curve.auc() == rw.roc("truth", "score", data=frame).auc()
    assert len(list(marks.iterdir())) == 2  # the first pass, and the shuffle


def test_nulls_raise_the_error_of_memory(spark, tmp_path):
    frame = table("distinct", 100).with_columns(score=pl.when(pl.col("count") != 1).then("score"))
    with pytest.raises(rw.InputError) as wanted:
        rw.roc("truth", "score", data=frame)
    with pytest.raises(rw.InputError) as found:
        rw.roc("truth", "score", data=on_spark(spark, frame, tmp_path))
    assert str(found.value) == str(wanted.value)


def test_an_average_over_classes_whose_columns_have_dots(spark, tmp_path):
    frame = table("distinct", 200).rename({"score": "p.case", "other": "p.control"})
    found, wanted = (
        rw.multiclass("truth", "p.*", data=data).auc()
        for data in (on_spark(spark, frame, tmp_path), frame)
    )
    assert (found.value, found.se) == pytest.approx((wanted.value, wanted.se), rel=1e-12)


def test_a_call_that_needs_the_rows_takes_only_so_many(spark):
    rows = spark.range(10_000_001).selectExpr("id % 2 as y", "1 as `y.hat`")
    assert rw.confusion("y", "y.hat", data=rows.limit(5)).counts.tolist() == [[0, 3], [0, 2]]
    with pytest.raises(rw.UnsupportedError, match="at most 10,000,000"):
        rw.confusion("y", "y", data=rows)


def test_the_evaluator_serves_a_cross_validator(spark, tmp_path):
    from pyspark.ml.classification import NaiveBayes
    from pyspark.ml.feature import VectorAssembler
    from pyspark.ml.tuning import CrossValidator, ParamGridBuilder

    from rocwise.spark import Evaluator

    frame = table("distinct", 600).with_columns(
        label=(pl.col("truth") == "case").cast(float), fold=pl.int_range(600) % 2
    )
    frame.write_parquet(tmp_path / "rows.parquet")
    rows = spark.read.parquet(str(tmp_path / "rows.parquet"))
    rows = VectorAssembler(inputCols=["score"], outputCol="features").transform(rows)
    model = NaiveBayes(modelType="gaussian")
    validator = CrossValidator(
        estimator=model,
        estimatorParamMaps=ParamGridBuilder().build(),
        evaluator=Evaluator(),
        numFolds=2,
        foldCol="fold",
    )
    wanted = []
    for fold in (0, 1):
        scored = model.fit(rows.where(rows.fold != fold)).transform(rows.where(rows.fold == fold))
        pairs = [(row.label, row.probability[1]) for row in scored.collect()]
        wanted.append(rw.roc(*zip(*pairs, strict=True)).auc().value)
    assert validator.fit(rows).avgMetrics == [pytest.approx(sum(wanted) / 2, rel=1e-12)]
    Evaluator(metricName="areaUnderPR").save(str(tmp_path / "saved"))
    assert Evaluator.load(str(tmp_path / "saved")).getMetricName() == "areaUnderPR"


def test_the_evaluator_has_the_keywords_and_setters_of_its_peer(spark):
    from pyspark.ml.evaluation import BinaryClassificationEvaluator as Peer

    from rocwise.spark import Evaluator

    assert {name for name in dir(Peer) if not name.startswith("_")} <= set(dir(Evaluator))
    assert {p.name for p in Peer().params} == {p.name for p in Evaluator().params}
    rows = spark.createDataFrame(
        [(0, 1.0, 1), (1, 2.0, 3), (0, 3.0, 1), (1, 4.0, 1)], "y int, s double, w int"
    )
    ours, theirs = (
        kind(numBins=0, weightCol=None).setLabelCol("y").setRawPredictionCol("s").setWeightCol("w")
        for kind in (Evaluator, Peer)
    )
    assert ours.evaluate(rows) == pytest.approx(theirs.evaluate(rows))
    ours.setParams(metricName="areaUnderPR").setNumBins(5)
    assert (ours.getMetricName(), ours.getNumBins(), ours.getLabelCol()) == ("areaUnderPR", 5, "y")
