"""The sources for reclassification."""

from rocwise.results.method import Reference

PENCINA_2008 = Reference(
    "pencina2008",
    "Pencina MJ, D'Agostino RB Sr, D'Agostino RB Jr, Vasan RS. Evaluating the added predictive "
    "ability of a new marker: from area under the ROC curve to reclassification and beyond. Stat "
    "Med. 2008;27(2):157-172.",
)
