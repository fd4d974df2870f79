"""The sources for the meta-analysis of diagnostic studies."""

from rocwise.results.method import Reference

CHU_2006 = Reference(
    "chu2006",
    "Chu H, Cole SR. Bivariate meta-analysis of sensitivity and specificity with sparse data: a "
    "generalized linear mixed model approach. J Clin Epidemiol. 2006;59(12):1331-1332.",
)
CHUNG_2015 = Reference(
    "chung2015",
    "Chung Y, Gelman A, Rabe-Hesketh S, Liu J, Dorie V. Weakly informative prior for point "
    "estimation of covariance matrices in hierarchical models. J Educ Behav Stat. "
    "2015;40(2):136-157.",
)
DEEKS_2005 = Reference(
    "deeks2005",
    "Deeks JJ, Macaskill P, Irwig L. The performance of tests of publication bias and other sample "
    "size effects in systematic reviews of diagnostic test accuracy was assessed. J Clin "
    "Epidemiol. 2005;58(9):882-893.",
)
HARBORD_2007 = Reference(
    "harbord2007",
    "Harbord RM, Deeks JJ, Egger M, Whiting P, Sterne JA. A unification of models for "
    "meta-analysis of diagnostic accuracy studies. Biostatistics. 2007;8(2):239-251.",
)
REITSMA_2005 = Reference(
    "reitsma2005",
    "Reitsma JB, Glas AS, Rutjes AW, Scholten RJ, Bossuyt PM, Zwinderman AH. Bivariate analysis of "
    "sensitivity and specificity produces informative summary measures in diagnostic reviews. "
    "J Clin Epidemiol. 2005;58(10):982-990.",
)
ZHOU_2014 = Reference(
    "zhou2014",
    "Zhou Y, Dendukuri N. Statistics for quantifying heterogeneity in univariate and bivariate "
    "meta-analyses of binary data: the case of meta-analyses of diagnostic accuracy. Stat Med. "
    "2014;33(16):2701-2717.",
)
