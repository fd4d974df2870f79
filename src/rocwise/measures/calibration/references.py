"""The sources for calibration."""

from rocwise.results.method import Reference

VAN_CALSTER = Reference(
    "vancalster2019",
    "Van Calster B, McLernon DJ, van Smeden M, Wynants L, Steyerberg EW. Calibration: the "
    "Achilles heel of predictive analytics. BMC Med. 2019;17(1):230.",
)
