"""Works out which keys are down, and what is printed on them."""
