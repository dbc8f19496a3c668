"""Pages for writing checklists, running them and signing videos off."""
