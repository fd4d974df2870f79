"""Cox regression: hazard ratios, predicted risks and how well they perform."""
