"""A nomogram, read with a ruler or through its calculator, gives the model's own risks."""

from io import BytesIO

import numpy as np
import openpyxl
import pytest

import rocwise as rw
from rocwise.analyses.nomogram.charts import nomogram
from tests.contract import cohort
from tests.reference import cases, check, rows

HOSTILE = '</select><img src=x onerror="document.title=1">'


@cases("logistic", "nomogram")
def test_points_are_those_of_rms(case):
    given = case["given"]
    named = {key: given.get(key) for key in ("positive", "reference")}
    found = rw.combine(given["truth"], given["predictors"], data=rows(case), **named).nomogram()
    points = {
        name: {f"{v:g}" if isinstance(v, float) else v: own for v, own in marks.items()}
        for name, marks in found.points.items()
    }
    scale = {
        "points_per_logit": found.points_per_unit,
        "logit_at_zero_points": found.linear_at_zero,
    }
    check(case, points=points, **scale)


def table():
    found = cohort()
    level = np.array(["low", HOSTILE, "high"])[found["g"]]
    return found | {"dose": np.exp(found["x1"]), "kind": level, "bent": found["x2"]}


def model_of(is_timed):
    how = {"data": table(), "log": "dose", "spline": ["bent", "dose"]}
    if is_timed:
        return rw.cox("t", "dead", ["dose", "bent", "kind"], at=[2, 9], **how)
    return rw.combine("y", ["dose", "bent", "kind"], **how)


@pytest.mark.parametrize("is_timed", [False, True])
def test_the_points_add_up_to_the_models_risk(is_timed):
    model, rng = model_of(is_timed), np.random.default_rng(0)
    found = model.nomogram()
    new = {
        k: [list(v)[at] for at in rng.integers(len(v), size=20)] for k, v in found.points.items()
    }
    total = sum(np.array([found.points[name][v] for v in own]) for name, own in new.items())
    np.testing.assert_allclose(found.risk(total), model.predict(new))
    every = [own for marks in found.points.values() for own in marks.values()]
    assert -1e-4 < min(every) < max(every) < 100 + 1e-4


@pytest.mark.parametrize("is_timed", [False, True])
def test_the_rulers_line_up(is_timed):
    found = model_of(is_timed).nomogram()
    rulers = {str(ruler.name): ruler for ruler in nomogram(found).rulers}
    longest = float(rulers["Total points"].marks[-1][1])
    for place, label in rulers["Survival at time 9" if is_timed else "Risk"].marks:
        risk = found.risk(place * longest)
        assert (1 - risk[1] if is_timed else risk) == pytest.approx(float(label))
    for place, label in rulers["kind"].marks:
        assert 100 * place == pytest.approx(found.points["kind"][label])


def test_a_saved_model_has_the_same_nomogram(tmp_path):
    (model := model_of(True)).save(tmp_path / "model.json")
    assert rw.load(tmp_path / "model.json").nomogram().to_dict() == model.nomogram().to_dict()


def test_models_that_have_no_nomogram_say_why():
    found = table()
    with pytest.raises(rw.InputError, match="no follow-up"):
        model_of(False).nomogram(at=5)
    with pytest.raises(rw.InputError, match="horizon"):
        rw.cox("t", "dead", ["x1"], data=found).nomogram()
    with pytest.raises(rw.UnsupportedError, match="compete"):
        rw.cox(found["t"], found["g"], {"x": found["x1"]}, positive=1, competing=2).nomogram(5)


@pytest.mark.parametrize("is_timed", [False, True])
def test_the_calculator_gives_the_models_risks_offline(page, tmp_path, is_timed):
    outcome = {"truth": "dead", "time": "t", "at": [2, 9]} if is_timed else {"truth": "y"}
    forms = {"log": "dose", "spline": ["bent", "dose"], "names": {"bent": HOSTILE}}
    options = outcome | forms | {"model": "m=dose+bent+kind", "nomogram": True, "replicates": 20}
    rw.analyze(table(), **options).save(path := tmp_path / "report.html")
    page.goto(path.as_uri())
    form, model = page.locator(".calculator"), model_of(is_timed)
    assert form.locator(".readout").first.inner_text() == "–"
    for dose, bent, kind in [(0.3, -1.2, "low"), (2.5, 0.4, HOSTILE), (400, 2, "high")]:
        form.get_by_label("dose").fill(str(dose))
        form.get_by_label(HOSTILE).fill(str(bent))
        form.get_by_label("kind").select_option(label=kind)
        shown = [float(each.get_attribute("data-value")) for each in form.locator(".readout").all()]
        expected = model.predict({"dose": [dose], "bent": [bent], "kind": [kind]}).ravel()
        np.testing.assert_allclose(shown, expected, rtol=1e-9)
        assert form.locator(".warning").first.is_visible() == (dose == 400)
    form.get_by_label("dose").fill("0")
    assert form.locator(".readout").first.inner_text() == "–"
    assert not form.locator("img").count()
    assert page.requested == [path.as_uri()]


def test_each_model_has_its_sheets_whatever_it_is_called():
    names = [
        "a/b: [the first of two rather long names]",
        "A/B: [the first of two rather long ones]",
    ]
    models = [f"{names[0]}=x1", f"{names[1]}=x1+x2"]
    found = rw.analyze(cohort(), truth="y", model=models, nomogram=True, replicates=20)
    sheets = openpyxl.load_workbook(BytesIO(found.to_bytes("xlsx"))).sheetnames
    assert sum(name.startswith("Nomogram ") for name in sheets) == 2
