"""One command each on published data, against pROC and scikit-learn."""

import json

import pytest
from sklearn.metrics import balanced_accuracy_score, roc_auc_score

import rocwise as rw
from rocwise.cli import main
from rocwise.errors import InputError
from tests.reference import FOLDER, needs_third_party, table

pytestmark = needs_third_party


@pytest.fixture
def analyze(capsys):
    def run(name, flags, *more):
        line = ["analyze", str(FOLDER / "data" / name), *flags.split(), *more]
        assert main([*line, "--json", "--replicates", "100"]) == 0
        return json.loads(capsys.readouterr().out)

    return run


def test_the_main_job_gives_what_proc_prints(analyze, tmp_path):
    report = tmp_path / "report.html"
    flags = "--truth outcome --positive Poor --score s100b --score ndka --score wfns -o"
    record = analyze("asah.csv", flags, str(report))
    s100b = record["results"][0]
    (cutoff,) = s100b["cutoffs"]
    rates = [cutoff[name]["value"] for name in ("sensitivity", "specificity", "accuracy")]
    assert s100b["auc"]["value"] == pytest.approx(0.731369, abs=5e-7)
    assert (cutoff["threshold"], cutoff["observed"]) == pytest.approx((0.205, 0.22))
    assert rates == pytest.approx([0.6341463, 0.8055556, 0.7433628], abs=5e-8)
    (test,) = (each for each in record["comparisons"] if each["names"] == ["s100b", "wfns"])
    assert test["p_value"] == pytest.approx(0.027176, abs=5e-7)
    page = report.read_text(encoding="utf-8")
    assert "0.205" in page
    assert 'data-part="mark"' in page


def test_three_models_on_training_and_test_rows(analyze):
    flags = "--truth Species --score multinom_* --score forest_* --score tree_* --split split"
    results = analyze("iris_probs.csv", flags)["results"]
    assert [result["split"] for result in results] == ["test"] * 3 + ["train"] * 3
    for result in results:
        rows = table("iris_probs.csv").filter(split=result["split"])
        classes = sorted(set(rows["Species"]))
        each = [
            roc_auc_score(rows["Species"] == c, rows[f"{result['score']}_{c}"]) for c in classes
        ]
        assert result["auc"]["value"] == pytest.approx(sum(each) / 3)


def test_a_caret_table_needs_one_tuning_value(analyze):
    flags = "--truth obs --positive M --score M --fold Resample"
    with pytest.raises(InputError, match="where='mtry=2'"):
        rw.analyze(table("sonar_caret.csv"), truth="obs", positive="M", scores="M", fold="Resample")
    record = analyze("sonar_caret.csv", f"{flags} --where mtry=4")
    rows = table("sonar_caret.csv").filter(mtry=4)
    each = [roc_auc_score(fold["obs"] == "M", fold["M"]) for fold in rows.partition_by("Resample")]
    (result,) = record["results"]
    assert result["auc"]["value"] == pytest.approx(roc_auc_score(rows["obs"] == "M", rows["M"]))
    assert result["folds"]["mean"] == pytest.approx(sum(each) / 5)


def test_five_classifiers_as_scores_and_as_labels(analyze):
    record = analyze("pima.csv", "--truth diabetes --score p_* --predicted label_*")
    rows = table("pima.csv")
    assert [result["kind"] for result in record["results"]] == ["score"] * 5 + ["labels"] * 5
    for result in record["results"][:5]:
        expected = roc_auc_score(rows["diabetes"] == "pos", rows[result["score"]])
        assert result["auc"]["value"] == pytest.approx(expected)
    for result in record["results"][5:]:
        expected = balanced_accuracy_score(rows["diabetes"], rows[result["score"]])
        assert result["balanced_accuracy"]["value"] == pytest.approx(expected)
    assert len(record["comparisons"]) == 20
