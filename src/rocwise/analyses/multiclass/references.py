"""The sources for the areas of several classes."""

from rocwise.results.method import Reference

HAND_2001 = Reference(
    "hand2001",
    "Hand DJ, Till RJ. A simple generalisation of the area under the ROC curve for multiple class "
    "classification problems. Mach Learn. 2001;45(2):171-186.",
)
