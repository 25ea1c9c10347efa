"""Which piece comes next."""
