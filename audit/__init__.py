"""The Django service: it stores, runs, verifies and serves what the agent does."""
