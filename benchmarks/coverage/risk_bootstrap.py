"""The plain bootstrap of a risk model's measures, whose widths stand beside rocwise's."""

import numpy as np
from scipy.special import expit, logit

REPLICATES = 300
NEWTON_STEPS = 12


class Replicates:
    """Draws of a sample's subjects, or its clusters. Each method gives a value per draw."""

    def __init__(self, sample, new, old):
        self.truth, self.new, self.old = sample.truth, new.clip(1e-15, 1 - 1e-15), old
        unit = sample.design.get("cluster", np.arange(len(new)))
        units = unit.max() + 1
        drawn = np.random.default_rng(0).multinomial(units, np.full(units, 1 / units), REPLICATES)
        mass = drawn[:, unit] * sample.design.get("weight", 1)
        self.shares = mass / mass.sum(axis=1, keepdims=True)

    def slope(self):
        return 1 + self._recalibration(np.stack([np.ones(len(self.new)), logit(self.new)]))[:, 1]

    def intercept(self):
        return self._recalibration(np.ones((1, len(self.new))))[:, 0]

    def observed_expected(self):
        return (self.shares @ self.truth) / (self.shares @ self.new)

    def brier(self):
        return self.shares @ (self.truth - self.new) ** 2

    def log_loss(self):
        return self.shares @ -np.log(np.where(self.truth, self.new, 1 - self.new))

    def net_benefit(self, thresholds, prevalence):
        share = (self.shares @ self.truth)[:, None] if prevalence is None else prevalence
        sensitivity, fpr = self._class_means(self.new[:, None] >= thresholds)
        return share * sensitivity - (1 - share) * fpr * thresholds / (1 - thresholds)

    def gains(self, thresholds):
        new, old = self.new, self.old
        if thresholds is not None:
            new, old = np.digitize([new, old], thresholds)
        changes = np.column_stack([np.sign(new - old), self.new - self.old])
        events, others = self._class_means(changes)
        nri, idi = (events - others).T
        return {"nri_events": events[:, 0], "nri_non_events": -others[:, 0], "nri": nri, "idi": idi}

    def _class_means(self, columns):
        classes = self.shares * self.truth, self.shares * ~self.truth
        return [(each @ columns) / each.sum(axis=1, keepdims=True) for each in classes]

    def _recalibration(self, design):
        """Regress the outcome on a design, with the log-odds as an offset, by Newton's method."""
        coefficients = np.zeros((REPLICATES, len(design)))
        for _ in range(NEWTON_STEPS):
            risk = expit(logit(self.new) + coefficients @ design)
            score = (self.shares * (self.truth - risk)) @ design.T
            information = (design * (self.shares * risk * (1 - risk))[:, None]) @ design.T
            coefficients += (np.linalg.pinv(information) @ score[..., None])[..., 0].clip(-1, 1)
        return coefficients
