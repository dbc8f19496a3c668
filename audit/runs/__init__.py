"""Videos and runs, and each action on them."""
