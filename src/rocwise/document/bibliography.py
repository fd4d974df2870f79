"""The sources of the methods, numbered as they are first cited."""

from rocwise.i18n import N_, Message, _

_NEWCOMBE = (
    "Newcombe RG. Confidence intervals for an effect size measure based on the Mann-Whitney "
    "statistic. Part 2: asymptotic methods and evaluation. Stat Med. 2006;25(4):559-573."
)
# A method whose English name holds one of these keys cites that source.
_SOURCES = {
    "Aalen": "Aalen OO, Johansen S. An empirical transition matrix for non-homogeneous Markov "
    "chains based on censored observations. Scand J Stat. 1978;5(3):141-150.",
    "Blanche": "Blanche P, Dartigues JF, Jacqmin-Gadda H. Estimating and comparing time-dependent "
    "areas under receiver operating characteristic curves for censored event times with competing "
    "risks. Stat Med. 2013;32(30):5381-5397.",
    "bootstrap": "Efron B, Tibshirani RJ. An Introduction to the Bootstrap. New York: "
    "Chapman & Hall; 1993.",
    "Boyd": "Boyd K, Eng KH, Page CD. Area under the precision-recall curve: point estimates and "
    "confidence intervals. In: Machine Learning and Knowledge Discovery in Databases. Berlin: "
    "Springer; 2013:451-466.",
    "Clopper": "Clopper CJ, Pearson ES. The use of confidence or fiducial limits illustrated in "
    "the case of the binomial. Biometrika. 1934;26(4):404-413.",
    "Davis": "Davis J, Goadrich M. The relationship between precision-recall and ROC curves. In: "
    "Proceedings of the 23rd International Conference on Machine Learning; 2006:233-240.",
    "DeLong": "DeLong ER, DeLong DM, Clarke-Pearson DL. Comparing the areas under two or more "
    "correlated receiver operating characteristic curves: a nonparametric approach. Biometrics. "
    "1988;44(3):837-845.",
    "Fay's melded": "Fay MP, Lumbard K. Confidence intervals for difference in proportions for "
    "matched pairs compatible with exact McNemar's or sign tests. Stat Med. 2021;40(5):1147-1159.",
    "DeLong-Newcombe": _NEWCOMBE,
    "Firth": "Firth D. Bias reduction of maximum likelihood estimates. Biometrika. "
    "1993;80(1):27-38.",
    "Hand": "Hand DJ, Till RJ. A simple generalisation of the area under the ROC curve for "
    "multiple class classification problems. Mach Learn. 2001;45(2):171-186.",
    "Hanley": "Hanley JA, McNeil BJ. The meaning and use of the area under a receiver operating "
    "characteristic (ROC) curve. Radiology. 1982;143(1):29-36.",
    "Harrell": "Harrell FE Jr, Califf RM, Pryor DB, Lee KL, Rosati RA. Evaluating the yield of "
    "medical tests. JAMA. 1982;247(18):2543-2546.",
    "Holm": "Holm S. A simple sequentially rejective multiple test procedure. Scand J Stat. "
    "1979;6(2):65-70.",
    "Keilwagen": "Keilwagen J, Grosse I, Grau J. Area under precision-recall curves for weighted "
    "and unweighted data. PLoS One. 2014;9(3):e92209.",
    "logit-Newcombe": _NEWCOMBE,
    "marker-dependent": "Blanche P, Dartigues JF, Jacqmin-Gadda H. Review and comparison of ROC "
    "curve estimators for a time-dependent outcome with marker-dependent censoring. Biom J. "
    "2013;55(5):687-704.",
    ".632+": "Efron B, Tibshirani R. Improvements on cross-validation: the .632+ bootstrap method. "
    "J Am Stat Assoc. 1997;92(438):548-560.",
    "McClish": "McClish DK. Analyzing a portion of the ROC curve. Med Decis Making. "
    "1989;9(3):190-195.",
    "McNemar": "McNemar Q. Note on the sampling error of the difference between correlated "
    "proportions or percentages. Psychometrika. 1947;12(2):153-157.",
    "Newcombe's score": _NEWCOMBE,
    "Obuchowski": "Obuchowski NA. Nonparametric analysis of clustered ROC curve data. Biometrics. "
    "1997;53(2):567-578.",
    "Pencina": "Pencina MJ, D'Agostino RB Sr, D'Agostino RB Jr, Vasan RS. Evaluating the added "
    "predictive ability of a new marker: from area under the ROC curve to reclassification and "
    "beyond. Stat Med. 2008;27(2):157-172.",
    "Provost": "Provost F, Fawcett T. Robust classification for imprecise environments. "
    "Mach Learn. 2001;42(3):203-231.",
    "Van Calster": "Van Calster B, McLernon DJ, van Smeden M, Wynants L, Steyerberg EW. "
    "Calibration: the Achilles heel of predictive analytics. BMC Med. 2019;17(1):230.",
    "Venkatraman's unpaired": "Venkatraman ES. A permutation test to compare receiver operating "
    "characteristic curves. Biometrics. 2000;56(4):1134-1138.",
    "Venkatraman's paired": "Venkatraman ES, Begg CB. A distribution-free procedure for comparing "
    "receiver operating characteristic curves from a paired experiment. Biometrika. "
    "1996;83(4):835-848.",
    "Vickers": "Vickers AJ, Elkin EB. Decision curve analysis: a novel method for evaluating "
    "prediction models. Med Decis Making. 2006;26(6):565-574.",
    ", widened": "Zou GY, Donner A. Construction of confidence limits about effect measures: a "
    "general approach. Stat Med. 2008;27(10):1693-1702.",
    "Wilson": "Wilson EB. Probable inference, the law of succession, and statistical inference. "
    "J Am Stat Assoc. 1927;22(158):209-212.",
    "Wolbers": "Wolbers M, Koller MT, Witteman JCM, Steyerberg EW. Prognostic models with "
    "competing risks: methods and application to coronary risk prediction. Epidemiology. "
    "2009;20(4):555-561.",
    "Youden": "Youden WJ. Index for rating diagnostic tests. Cancer. 1950;3(1):32-35.",
}
# The short names of the usual methods, as a sentence has them.
_IN_PROSE = {
    "DeLong": N_("DeLong's method"),
    "DeLong, logit scale": N_("DeLong's method on the logit scale"),
    "DeLong-Newcombe hybrid": N_(
        "DeLong's method on the logit scale, extending the limit on the side of 0.5 towards "
        "Newcombe's score limit where that was wider"
    ),
    "{test}, widened": N_(
        "{test}, with the interval widened by combining the confidence limits of both estimates "
        "and the p value derived from that interval"
    ),
    "Boyd's logit interval": N_("Boyd, Eng and Page's logit method"),
    "influence function, logit scale, allowing for the tail": N_(
        "the influence function on the logit scale, widened for the few subjects in the tail"
    ),
    "Wilson": N_("Wilson's score method"),
    "bootstrap of the choice, {n:,} replicates": N_(
        "a bootstrap that repeated the choice in each of {n:,} replicates"
    ),
    ".632+ bootstrap of the fit and the choice, {n:,} replicates": N_(
        "a .632+ bootstrap that fitted the model and chose again in each of {n:,} replicates"
    ),
    "large-sample bootstrap of the choice, {n:,} replicates": N_(
        "a large-sample bootstrap that repeated the choice in each of {n:,} replicates"
    ),
    "{weights}, logit scale": N_("the influence function on the logit scale"),
    "{weights}, logit-Newcombe hybrid": N_(
        "the influence function on the logit scale, extended towards Newcombe's score limit on "
        "the side of 0.5"
    ),
    "influence function, logit scale": N_("the influence function on the logit scale"),
    "likelihood-ratio test": N_("the likelihood-ratio test"),
    "maximum Youden index": N_("maximising the Youden index"),
    "paired test with censoring weights": N_("a paired test with censoring weights"),
    "paired Wald test": N_("a paired Wald test"),
    "percentile bootstrap, {n:,} replicates": N_("a percentile bootstrap of {n:,} replicates"),
    "{method}, effective sample size": N_("the {method} method at the effective sample size"),
    "unpaired Wald test": N_("an unpaired Wald test"),
}


def _in_prose(method: Message) -> str:
    fields = {
        key: _in_prose(part) if key == "test" and isinstance(part, Message) else part
        for key, part in method.fields.items()
    }
    return _(_IN_PROSE.get(method.template, method.template), **fields)


class References:
    """The sources cited so far.

    >>> references = References()
    >>> references.cite("Holm"), references.named(Message("DeLong")), references.cite("Holm")
    ('[1]', "DeLong's method [2]", '[1]')
    """

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}

    def cite(self, *keys: str) -> str:
        numbers = (self._numbers.setdefault(_SOURCES[key], len(self._numbers) + 1) for key in keys)
        return f"[{','.join(map(str, sorted(set(numbers))))}]"

    def named(self, method: Message) -> str:
        """Name a method, with the sources that its name points to."""
        keys = [key for key in _SOURCES if key in method.english]
        name = _in_prose(method)
        return f"{name} {self.cite(*keys)}" if keys else name

    @property
    def texts(self) -> list[str]:
        return list(self._numbers)
