"""The video-seeking agent as a library. Nothing here imports Django."""
