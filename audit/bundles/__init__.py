"""A run in one signed zip, for someone who has no access to the service."""
