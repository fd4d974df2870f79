"""A report as an outline, and its rendering as terminal text, HTML, Word and Excel."""
