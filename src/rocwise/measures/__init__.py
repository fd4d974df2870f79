"""What is read from one ranked score. One folder each."""
