"""Showing frames to a model, and proving that they arrived."""
