"""Workers: they take runs from the database, with or without a broker to wake them."""
