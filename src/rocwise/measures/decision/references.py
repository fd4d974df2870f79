"""The sources for decision curves."""

from rocwise.results.method import Reference

VICKERS_2006 = Reference(
    "vickers2006",
    "Vickers AJ, Elkin EB. Decision curve analysis: a novel method for evaluating prediction "
    "models. Med Decis Making. 2006;26(6):565-574.",
)
