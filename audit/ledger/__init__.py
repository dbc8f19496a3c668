"""Chained, append-only streams of events under one signed Merkle log."""
