"""Plain results in, matplotlib out."""
