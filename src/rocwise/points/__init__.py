"""The points of a curve, and the rates of the 2x2 table at each."""
