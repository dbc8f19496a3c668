"""`/api/v1/`: thin callers of the actions in `audit`."""
