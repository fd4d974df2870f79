"""The agreement of two tests or raters, with no reference standard."""
