"""Who was analysed, and who was left out."""
