"""Yes/no tests, alone and in pairs, and graded results."""
