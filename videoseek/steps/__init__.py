"""The steps of a turn: think, act, observe, and at the end conclude."""
