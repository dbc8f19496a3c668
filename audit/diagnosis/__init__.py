"""Reviews, and why a run failed: suspected from its record, confirmed by forks."""
