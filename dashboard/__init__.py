"""Pages for people. They act only through the functions of `audit`."""
