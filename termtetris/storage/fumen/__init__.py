"""Reading and writing fumen codes."""
