"""Projects, and who may act in them."""
