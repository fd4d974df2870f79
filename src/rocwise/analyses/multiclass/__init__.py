"""Models and markers for three or more classes."""
