"""Make docs/gallery.md and its pictures from simulated data: python docs/gallery/make.py"""

from pathlib import Path

import numpy as np
from PIL import Image
from scipy.special import expit, softmax

import rocwise as rw

HERE = Path(__file__).parent
INTRODUCTION = """\
# Gallery

Every figure here is as rocwise draws it, from simulated data. Under each is the Python call and,
where there is one, the flag that adds it to `rocwise analyze`. [Figures](figures.md) lists the
options. `python docs/gallery/make.py` makes this page.
"""
# For each picture: its title, what is drawn, the kind, the options, and the command's flags.
PICTURES = {
    "ROC curves": [
        ("One marker", "curve", "roc", {"cutoff": True, "band": True}, ""),
        ("Several markers", "markers", "roc", {"cutoff": True}, ""),
        ("In Chinese", "chinese", "roc", {"cutoff": True}, "--lang zh"),
        ("Twelve models", "twelve", "roc", {}, ""),
        (
            "Partial area and hull",
            "curve",
            "roc",
            {"partial": (0, 0.2), "hull": True},
            "--partial-auc fpr=0:0.2 --hull",
        ),
        ("Smoothed", "rating", "roc", {"smooth": "binormal"}, "--smooth binormal"),
        ("By threshold", "curve", "colored-roc", {"band": True}, "--figure colored-roc"),
        (
            "Rainbow",
            "risk",
            "colored-pr",
            {"colormap": "rainbow"},
            "--figure colored-pr --colormap rainbow",
        ),
        ("Logarithmic axis", "detectors", "log-roc", {}, "--figure log-roc"),
        ("DET", "detectors", "det", {}, "--figure det"),
    ],
    "Precision, thresholds and cost": [
        ("Precision and recall", "markers", "pr", {}, "--figure pr"),
        ("With a band", "risk", "pr", {"band": True, "cutoff": "f_score"}, "--figure pr"),
        (
            "Rates",
            "risk",
            "rates",
            {"rates": ["ppv", "sensitivity", "f_score"]},
            "--figure rates --rates ppv,sensitivity,f_score",
        ),
        ("Distributions", "curve", "distribution", {"cutoff": True}, "--figure distribution"),
        ("Lift", "markers", "lift", {}, "--figure lift"),
        ("Cost", "markers", "cost", {}, "--figure cost"),
    ],
    "Classes, folds and subgroups": [
        ("By class", "model", "roc", {}, ""),
        ("Confusion matrix", "model", "confusion", {}, "--figure confusion"),
        ("Folds", "folds", "roc", {}, "--fold COL"),
        ("Folds by threshold", "folds", "colored-roc", {}, "--fold COL --figure colored-roc"),
        ("Classifiers", "classifiers", "roc", {}, "--predicted COL"),
        ("Detections", "detections", "roc", {}, "--total-positives N"),
        ("Subgroups", "sites", "forest", {}, "--by COL"),
        ("Pairs of classes", "model", "pairs", {}, "--figure pairs"),
    ],
    "Risk models": [
        ("Calibration", "risk", "calibration", {}, "--calibration"),
        ("Decision curves", "risks", "decision", {}, "--decision"),
        ("AUC over time", "survival", "time", {}, "--time COL --at TIME"),
    ],
}


def simulate(seed=7):
    """Give the results that the pictures name."""
    rng = np.random.default_rng(seed)
    ill = rng.random(400) < 0.35

    def score(gap, truth=ill):
        return rng.normal(gap * truth)

    def curves(gaps, truth=ill):
        return {name: rw.roc(truth, score(gap, truth)) for name, gap in gaps.items()}

    def risk(gap):
        return expit(gap * score(gap) - gap**2 / 2 + np.log(0.35 / 0.65))

    marker, probability = np.exp(1.2 * score(1.5) - 1.5).round(2), risk(1.5)
    data = {"sepsis": np.where(ill, "Sepsis", "No sepsis"), "Procalcitonin": marker}
    data |= {"Full model": probability, "Rating": np.digitize(score(1.4), [-0.5, 0.3, 1, 1.8]) + 1}
    curve, model, rating = (
        rw.roc("sepsis", name, data=data, positive="Sepsis") for name in list(data)[1:]
    )
    others = [
        rw.roc(ill, np.exp(0.6 * score(gap) + level).round(1))
        for gap, level in ((1, 3.5), (0.55, 0.5))
    ]
    classes = ["Bacterial", "Viral", "No infection"]
    cause = rng.choice(3, 400, p=[0.3, 0.25, 0.45])
    shares = softmax(rng.normal(np.eye(3)[cause] * [1.8, 0.9, 1.3]), axis=1)
    labels = {"Forest": (1.9, 1), "SVM": (1.6, 0.1), "KNN": (1.3, 1.5), "Tree": (1, 0.5)}
    sites = rng.choice(["North", "South", "East", "West"], 400, p=[0.4, 0.3, 0.2, 0.1])
    rare, hit = rng.random(300_000) < 0.02, rng.random(2000) < 0.45
    hazard = rng.normal(size=800)
    event, lost = rng.exponential(6 * np.exp(-hazard)), rng.uniform(2, 12, 800)
    return {
        "curve": curve,
        "rating": rating,
        "risk": model,
        "risks": {"Full model": model, "Age and sex": rw.roc(ill, risk(0.7))},
        "markers": dict(zip(["Procalcitonin", "CRP", "Lactate"], [curve, *others], strict=True)),
        "chinese": dict(zip(["降钙素原", "C反应蛋白", "乳酸"], [curve, *others], strict=True)),
        "twelve": curves({f"Model {i + 1}": 2.6 - 0.2 * i for i in range(12)}),
        "detectors": curves({"Network": 3.6, "Trees": 3.1, "Rules": 2.3}, rare),
        "model": rw.multiclass(np.array(classes)[cause], shares, classes=classes),
        "folds": rw.folds(ill, probability, np.arange(400) % 5),
        "sites": rw.groups(ill, marker, sites),
        "classifiers": rw.classifiers(
            ill, {n: score(gap) > cut for n, (gap, cut) in labels.items()}
        ),
        "detections": {
            name: rw.detections(hit[:n], score(gap, hit[:n]), total_positives=1000, images=500)
            for name, gap, n in (("Detector A", 1.6, 2000), ("Detector B", 2.6, 1500))
        },
        "survival": rw.time_roc(np.minimum(event, lost), event < lost, hazard, at=5),
    }


def picture(results, title, what, kind, options, flags):
    """Save one picture, with few colours to keep it small, and give its part of the page."""
    path = HERE / f"{title.lower().replace(',', '').replace(' ', '-')}.png"
    with rw.language("zh" if what == "chinese" else "en"):
        rw.save_figure(results[what], path, kind, dpi=160, force=True, **options)
    with Image.open(path) as image:
        image.quantize(256, method=Image.Quantize.MAXCOVERAGE).save(path, optimize=True)
    arguments = [what, repr(kind), *(f"{name}={value!r}" for name, value in options.items())]
    calls = [f"rw.draw({', '.join(arguments)})".replace("'", '"'), flags]
    return f"### {title}\n\n![{title}](gallery/{path.name})\n\n" + " · ".join(
        f"`{call}`" for call in calls if call
    )


def main():
    results, parts = simulate(), [INTRODUCTION.strip()]
    for heading, pictures in PICTURES.items():
        parts += [f"## {heading}", *(picture(results, *each) for each in pictures)]
    (HERE.parent / "gallery.md").write_text("\n\n".join(parts) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
