"""Planners, observers and verifiers: hosted ones over HTTP, and the local ones in process."""
