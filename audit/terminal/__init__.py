"""How commands read their options and speak to a terminal."""
