"""Holding many videos to one policy, through ordinary runs."""
