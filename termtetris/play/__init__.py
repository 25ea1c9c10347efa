"""Games in progress, and where their inputs come from. Nothing here draws."""
