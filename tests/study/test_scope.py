"""Each number in a sentence of the Results is the JSON's, for the scope that the sentence names."""

import re
from functools import cache
from itertools import accumulate

import numpy as np
import pytest

import rocwise as rw
from rocwise.document.outline import Detail
from rocwise.study.compose import compose
from tests.analyses.cox.cases import CASES as COX
from tests.analyses.meta.cases import CASES as META
from tests.analyses.readers.cases import CASES as READERS
from tests.contract import BOTH, SAMPLES, cohort

THREE = {"truth": "y", "scores": ["x1", "x2", "gappy"]}
TIMED = {"truth": "dead", "time": "t", "scores": ["x1", "x2"], "at": [2, 6]}
STUDIES = {
    "plain": THREE,
    "each": THREE | {"missing": "each"},
    "filtered": BOTH | {"where": "g!=1"},
    "standard": THREE | {"methods": "standard"},
    "sets": THREE | {"split": "set", "combine": True},
    "subgroups": BOTH | {"by": "said", "split": "set"},
    "three subgroups": BOTH | {"by": "g"},
    "grey zone": BOTH | {"cutoff": "grey-zone", "split": "set", "compare": "mcnemar"},
    "risks": {"truth": "y", "scores": ["p_1", "p_2"], "nri": True, "split": "set"},
    "folds": BOTH | {"fold": "g"},
    "horizons": TIMED | {"by": "g"},
    "horizons in sets": TIMED | {"split": "set", "where": "ward>3"},
    "ordered classes": {"truth": "stage", "scores": ["x1", "x2"], "classes": [0, 1, 2]},
    "three_classes.csv": {"truth": "group", "scores": ["lr_*", "rf_*"], "split": "group1"},
    "hard_labels.csv": {"truth": "y", "predicted": ["iRF", "RF", "SVM"]},
    "detections.csv": {"truth": "hit", "scores": "score", "by": "det", "total_positives": 5171},
}
CASES = {
    f"{family}, {name}": case
    for family, cases in {"readers": READERS, "meta": META, "Cox": COX}.items()
    for name, case in cases.items()
}
STUDIES |= {name: case.options for name, case in CASES.items()}
SCOPE = re.compile(
    r"(?:in the (?:set “)?(?P<split>\w+)(?: set|”), )?"
    r"(?:at (?:time )?(?P<at>\d+)(?: years)?, )?",
    re.IGNORECASE,
)
NUMBER = r"(?<![\w.])-?\d[\d,]*(?:\.\d+)?(?!\w)"
WITH_LIMITS = re.compile(
    rf"({NUMBER})(?:%| percentage points)?(?: \(|; | per unit, )(?:unadjusted )?[\d.]+% CI "
    rf"({NUMBER})%?(?:–| to )({NUMBER})%?(?:[^)]*\) for ([\w “”]+?)(?= and |[,.]| \())?"
)
# What is no result: references to tables, levels, conditions on rows and counts of folds.
OTHER = re.compile(r"(?:Table|Figure) S?\d+|[\d.]+% CI|selection \(.*\)|p < 0.001|Over \d folds")
# Nor are these: a citation, a horizon, what was asked for, and a span of thresholds.
ASKED = re.compile(r"\[\d+\]|at \d+ years|rating ≥ \d|95% prediction|α = [\d.]+|thresholds of .*")
# These go on from the sentence before them, and so have its set.
GOES_ON = re.compile("No predictor departed|The value for|The model .* fitted")


@cache
def told(study):
    table = cohort(240)
    table["gappy"] = np.where(np.arange(240) % 11, table["x1"] + table["ward"] / 20, np.nan)
    data = SAMPLES / study if study.endswith(".csv") else table
    data = CASES[study].data if study in CASES else data
    analysis = rw.analyze(data, replicates=30, lang="en", **STUDIES[study])
    with rw.language("en"):
        sections = compose(analysis.findings, Detail.DOCUMENT).sections
    blocks = next(section.blocks for section in sections if section.key == "results")
    texts = (text for block in blocks for text in re.split(r"(?<=\.) (?=[A-Z])", block.text))
    return analysis.to_dict(), list(accumulate(texts, with_set))


def with_set(before, sentence):
    split = re.match(r"In the \w+ set, ", before)
    return split[0] + sentence if split and GOES_ON.match(sentence) else sentence


def within(record):
    """Give a record and all that it holds."""
    yield record
    if isinstance(record, dict | list):
        for part in record.values() if isinstance(record, dict) else record:
            yield from within(part)


def is_printed_as(value, text):
    if not isinstance(value, int | float):
        return False
    text = text.replace(",", "")
    half = 0.5001 * 10 ** -len(text.partition(".")[2])
    return any(abs(scale * value - float(text)) <= half for scale in (1, 100))


def of_readers(study, sentence):
    """Give the measure that a sentence names, with each modality as a score."""
    if re.search("planned study|will have", sentence):
        return [study["plan"]]
    rates = [each for each in study["rates"] or () if each["metric"] in sentence]
    found = {k: v for k, v in (rates or [study])[0].items() if k not in ("rates", "with_fixed")}
    means = [each | {"score": each["modality"]} for each in found["means"]]
    return [found | {"plan": None}, *means]


def of_meta_analysis(found, sentence):
    if "included" in sentence:
        ill = sum(each["tp"] + each["fn"] for each in found["studies"])
        return [[len(found["studies"]), found["n"], ill]]
    return [{key: part for key, part in found.items() if key not in ("studies", "logits")}]


def in_scope(record, sentence):
    """Give the results and tests of the set and horizon that a sentence begins with."""
    if "reader_study" in record:
        return of_readers(record["reader_study"], sentence), sentence
    if "meta_analysis" in record:
        return of_meta_analysis(record["meta_analysis"], sentence), sentence
    scope = SCOPE.match(sentence)
    split, at = (
        scope["split"] and scope["split"].removesuffix("ing"),
        scope["at"] and float(scope["at"]),
    )
    if re.search("[Tt]he groups “", sentence) and at is None:  # the baseline has no horizon
        by_set = not split and record.get("baseline_by_set")
        return [by_set or record["baseline"]], sentence
    if re.search("model “.* (minus|fitted signif)", sentence) and split == "train":
        return record["cox_comparisons"], sentence[scope.end() :]
    if re.search("[Ss]urvival|median follow-up", sentence):  # these curves span the horizons
        curves = [each for each in record["kaplan_meier"] if each["split"] == split]
        return curves, re.sub(r"with \w+ [=<≥] [-\d.]+", "", sentence[scope.end() :])
    lists = (part for part in record.values() if isinstance(part, list))
    scoped = [each for part in lists for each in part if isinstance(each, dict) and "at" in each]
    # What spans the follow-up is kept with a horizon, and a sentence about it names none.
    timeless = at is None and re.search("whole follow-up|analysed|HR |hazards|events per", sentence)
    found = [
        each
        for each in scoped
        if each.get("split", "") == split
        and (timeless or each["at"] == at)
        and each["group"] is None
    ]
    return found, sentence[scope.end() :]


def wrong_numbers(record, sentence):
    records, text = in_scope(record, sentence)
    wrong = []
    for *printed, name in WITH_LIMITS.findall(text):
        name = name.replace("the combined model", "Combination").removeprefix("the model “")
        name = name.removesuffix("”")
        own = [each for each in records if not name or each.get("score") == name]
        estimates = [each for each in within(own) if isinstance(each, dict) and "low" in each]
        triples = ([each.get(key) for key in ("value", "low", "high")] for each in estimates)
        if not any(all(map(is_printed_as, triple, printed)) for triple in triples):
            wrong.append(printed)
    if re.search("analysed|excluded", text):
        records = [*records, record["rows"]]
    numbers = [each for each in within(records) if isinstance(each, int | float)]
    numbers += [-each for each in numbers if "logit(p)" in text]
    for printed in re.findall(NUMBER, ASKED.sub("", OTHER.sub("", text))):
        if not any(is_printed_as(number, printed) for number in numbers):
            wrong.append(printed)
    return wrong


@pytest.mark.parametrize("study", STUDIES)
def test_each_number_is_that_of_the_scope_named(study):
    record, sentences = told(study)
    assert sum(len(WITH_LIMITS.findall(text)) for text in sentences) >= 2
    assert {text: found for text in sentences if (found := wrong_numbers(record, text))} == {}


@pytest.mark.parametrize(
    ("study", "old", "new"),
    [
        ("horizons", "At time 2, ", "At time 6, "),
        ("horizons", "At time 2, ", ""),
        ("sets", "In the training set, ", "In the test set, "),
        ("plain", " for x1", " for x2"),
        ("readers, long", " for CT and", " for MRI and"),
        ("readers, long", "mean sensitivity", "mean specificity"),
        ("Cox, combined", "At 5 years, ", "At 10 years, "),
        ("Cox, rivals", "In the training set, in the model", "In the test set, in the model"),
    ],
)
def test_a_sentence_under_another_scope_would_be_caught(study, old, new):
    record, sentences = told(study)
    moved = [text.replace(old, new) for text in sentences if old in text and "CI" in text]
    moved = [text for text in moved if "between" not in text and "than" not in text]
    assert moved
    assert all(wrong_numbers(record, text) for text in moved)


def test_training_is_told_first_and_the_model_meets_each_marker_in_the_test_set():
    text = " ".join(told("sets")[1])
    assert text.index("In the training set, the AUC") < text.index("In the test set, the AUC")
    for marker in THREE["scores"]:
        assert re.search(rf"test set, the AUC [a-z ]+ {marker} (than for|and) the combined m", text)


def test_those_who_were_not_selected_are_counted():
    assert (
        "Of 240 rows, we excluded 80 that did not meet the selection (g ≠ 1)."
        in told("filtered")[1]
    )


def test_scores_on_their_own_rows_say_how_many_each_has():
    text = " ".join(told("each")[1])
    assert "n = 240) for x1" in text
    assert "n = 218) for gappy" in text
    assert "in the 218 subjects with every score" in text


def test_detectors_are_counted_apart():
    assert "A: Of 6,700 detections, 4,700 were hits." in told("detections.csv")[1]
