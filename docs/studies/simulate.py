"""Simulate the tables of the worked examples into data/, with English and with Chinese names."""

from pathlib import Path

import numpy as np
import polars as pl
from scipy.special import expit

DATA = Path(__file__).parent / "data"
CHINESE = {
    "scan": "CT",
    "hit": "真结节",
    "score": "置信度",
    "sepsis": "脓毒症", "age": "年龄", "sex": "性别", "albumin": "白蛋白", "lactate": "乳酸",
    "yes": "是", "no": "否", "F": "女", "M": "男", "months": "随访月数", "status": "结局",
    "relapse": "复发", "death": "死亡", "censored": "删失", "size": "肿瘤直径", "biopsy": "病理",
    "positive": "阳性", "negative": "阴性", "ultrasound": "超声", "case": "病例", "cancer": "恶性",
    "reader": "医生", "mode": "阅片方式", "rating": "评分", "aided": "AI辅助", "unaided": "独立",
    "study": "研究", "heart_failure": "心衰", "severity": "分型", "mild": "轻型",
    "moderate": "普通型", "severe": "重型", "sample": "样本", "tumour": "肿瘤",
}  # fmt: skip


def words(flags, yes="yes", no="no"):
    return np.where(flags, yes, no)


def markers(rng, n=240):
    ill, shared = rng.random(n) < 0.35, rng.normal(0, 0.5, n)
    pct, crp, albumin = (shift * ill + shared + rng.normal(0, 0.87, n) for shift in (1.6, 0.9, 0.8))
    return {
        "sepsis": words(ill),
        "PCT": np.exp(-0.8 + 1.1 * pct).round(2),
        "CRP": np.exp(3.6 + 0.7 * crp).round(1),
        "albumin": (37 - 4.5 * albumin).round(1),
    }


def patients(rng, n=500):
    age, lactate = rng.normal(62, 13, n).clip(18, 95).astype(int), rng.gamma(5, 0.45, n).round(1)
    albumin = rng.normal(35, 5, n).round(1)
    risk = expit(-1.1 + 0.04 * (age - 62) + 0.9 * (lactate - 2.2) - 0.14 * (albumin - 35))
    return {
        "sepsis": words(rng.random(n) < risk),
        "age": age,
        "sex": words(rng.random(n) < 0.45, "F", "M"),
        "lactate": lactate,
        "albumin": albumin,
    }


def follow_up(rng, n=400):
    size, ki67 = rng.gamma(6, 0.5, n).round(1), (100 * rng.beta(3, 7, n)).round()
    relapse = rng.exponential(110 * np.exp(-0.3 * (size - 3) - 0.05 * (ki67 - 30)))
    times = np.array([relapse, rng.exponential(250, n), rng.uniform(24, 96, n)])
    return {
        "months": np.ceil(10 * times.min(axis=0)) / 10,
        "status": np.array(["relapse", "death", "censored"])[times.argmin(axis=0)],
        "Ki67": ki67.astype(int),
        "size": size,
    }


def two_tests(rng, n=300):
    ill = rng.random(n) < 0.35
    look = rng.normal(0, 0.6, n)
    ultrasound, mri = (shift * ill + look + rng.normal(0, 0.8, n) > 1.1 for shift in (1.8, 2.6))
    columns = {"biopsy": ill, "ultrasound": ultrasound, "MRI": mri}
    return {name: words(flags, "positive", "negative") for name, flags in columns.items()}


def ratings(rng, cases=100, readers=6):
    mode, reader, case = np.indices((2, readers, cases)).reshape(3, -1)
    ill = case < 45
    skill = 1.2 + 0.5 * mode + rng.normal(0, 0.15, readers)[reader]
    seen = skill * ill + rng.normal(0, 0.7, cases)[case] + rng.normal(0, 0.7, len(case))
    return {
        "case": case + 1,
        "cancer": words(ill),
        "reader": [f"R{each + 1}" for each in reader],
        "mode": words(mode, "aided", "unaided"),
        "rating": 1 + np.digitize(seen, [-0.4, 0.4, 1.1, 1.9]),
    }


def confounded(rng, n=400):
    age = rng.normal(65, 11, n).astype(int)
    ill = rng.random(n) < expit(-0.6 + 0.11 * (age - 65))
    bnp = rng.normal(120 + 3.5 * (age - 65) + 35 * ill, 30).clip(5).round()
    return {"heart_failure": words(ill), "age": age, "BNP": bnp.astype(int)}


def studies_2x2(rng, n=14):
    ill, well, lenient = rng.integers(30, 120, n), rng.integers(60, 250, n), rng.normal(0, 0.4, n)
    tp = rng.binomial(ill, expit(rng.normal(1.5 + lenient, 0.3)))
    tn = rng.binomial(well, expit(rng.normal(2 - lenient, 0.3)))
    names = [f"S{each + 1}" for each in range(n)]
    return {"study": names, "TP": tp, "FP": well - tn, "FN": ill - tp, "TN": tn}


def classes(rng, n=300):
    names, shares = ["mild", "moderate", "severe"], np.array([0.5, 0.35, 0.15])
    truth = rng.choice(3, n, p=shares)
    odds = shares * np.exp(-0.5 * (rng.normal(1.3 * truth)[:, None] - 1.3 * np.arange(3)) ** 2)
    risks = (odds / odds.sum(axis=1, keepdims=True)).round(5)
    return {"severity": np.take(names, truth)} | {
        f"p_{name}": risks[:, i] for i, name in enumerate(names)
    }


def genes(rng, n=60, count=300):
    ill = np.arange(n) < n // 2
    shifts = np.zeros(count)
    shifts[[6, 41, 120, 207, 263]] = 2, -1.8, 1.6, 1.5, -1.4
    values = (8 + shifts[:, None] * ill + rng.normal(size=(count, n))).round(1)
    return {"tumour": words(ill)} | {f"G{i + 1:03}": row for i, row in enumerate(values)}


def graded(rng, n=300):
    names, truth = ["mild", "moderate", "severe"], rng.choice(3, n, p=[0.5, 0.35, 0.15])
    called = np.digitize(truth + rng.normal(0, 0.45, n), [0.5, 1.7])
    return {"severity": np.take(names, truth), "AI": np.take(names, called)}


def new_patients(rng, n=4):
    return {name: values for name, values in patients(rng, n).items() if name != "sepsis"}


def nodules(rng, lesions=120, false=200, scans=80):
    found = np.minimum(rng.normal(2, 1, lesions), 5)
    scores = np.concatenate([found[found > 0.5], 0.5 + rng.exponential(0.5, false)])
    hit = np.arange(len(scores)) < len(scores) - false
    scan = rng.integers(1, scans + 1, len(scores))
    return pl.DataFrame({"scan": scan, "hit": words(hit), "score": scores.round(2)}).sort(
        "scan", "score"
    )


def in_chinese(name):
    if name.startswith("p_"):
        return f"p_{CHINESE[name.removeprefix('p_')]}"
    return CHINESE.get(name, name)


if __name__ == "__main__":
    tables = [markers, patients, follow_up, two_tests, ratings, confounded, studies_2x2]
    tables += [classes, genes, graded, new_patients, nodules]
    for seed, simulate in enumerate(tables):
        table = pl.DataFrame(simulate(np.random.default_rng(seed)))
        table.write_csv(DATA / f"{simulate.__name__}.csv")
        chinese = table.with_columns(pl.col(pl.String).replace(CHINESE)).rename(in_chinese)
        # The byte-order mark lets Excel open the Chinese.
        chinese.write_csv(DATA / f"{simulate.__name__}_zh.csv", include_bom=True)
