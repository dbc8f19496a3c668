"""What the API and the dashboard share in speaking HTTP."""
