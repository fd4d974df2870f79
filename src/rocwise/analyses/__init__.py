"""What builds or compares curves, and the other analyses of a table. One folder each."""
