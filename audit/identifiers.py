import secrets


def new_id() -> str:
    """Random, so that an id tells nothing of its content or of how many others there are."""
    return secrets.token_hex(8)
