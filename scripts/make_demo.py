"""Simulate the patients of ``rocwise demo``, and write their table in both languages."""

import csv
from pathlib import Path

import numpy as np

FOLDER = Path(__file__).parents[1] / "src" / "rocwise" / "study"
N = 240
HEADERS = {
    "en": "patient ID,sex,age,sepsis,procalcitonin (ng/mL),CRP (mg/L),albumin (g/L)",
    "zh": "住院号,性别,年龄,脓毒症,降钙素原(ng/mL),C反应蛋白(mg/L),白蛋白(g/L)",
}
WORDS = {"en": (("F", "M"), ("no", "yes")), "zh": (("女", "男"), ("否", "是"))}

rng = np.random.default_rng(11)
ill, sex = rng.binomial(1, 0.35, N), rng.binomial(1, 0.55, N)
severity = rng.normal(size=N)  # makes the markers correlate within each class


def marker(shift):
    return shift * ill + 0.5 * severity + np.sqrt(0.75) * rng.normal(size=N)


age = rng.normal(62 + 4 * ill, 13).clip(18, 95).astype(int)
pct = [f"{x:.2f}" if x >= 0.05 else "<0.05" for x in np.exp(-1.2 + 1.2 * marker(1.6))]
crp = [f"{x:.1f}" for x in np.exp(3.6 + 0.7 * marker(0.9))]
albumin = [f"{x:.1f}" for x in 37 - 4.5 * marker(0.7)]
for row in rng.choice(N, 4, replace=False):
    albumin[row] = ""

for language, (sexes, outcomes) in WORDS.items():
    columns = range(1001, 1001 + N), np.take(sexes, sex), age, np.take(outcomes, ill)
    # The byte-order mark lets Excel open the Chinese.
    with (FOLDER / f"demo-{language}.csv").open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(HEADERS[language].split(","))
        writer.writerows(zip(*columns, pct, crp, albumin, strict=True))
