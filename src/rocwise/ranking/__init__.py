"""The tally, the source protocol and the kernels that fill them."""
