"""Writing files: whole or not at all, and never over what someone else made or changed."""
