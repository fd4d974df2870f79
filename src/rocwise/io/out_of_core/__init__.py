"""Sources larger than memory, and Spark."""
