"""Where decoding can start, and when each packet is shown."""
