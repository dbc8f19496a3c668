"""Subtitle files and tracks, read as plain cues."""
