from django.db import transaction

from audit.ledger import keys, log, streams
from audit.ledger.events import KeyRotated
from audit.ledger.notes import PublicKey


@transaction.atomic
def rotate_key(*, actor: str) -> PublicKey:
    """Sign with a new key from now on. Old receipts still verify under the old public key."""
    log.lock()
    retired = keys.signer().public_key
    public_key = keys.replace_key()
    event = KeyRotated(retired=str(retired), public_key=str(public_key))
    streams.record("log/keys", streams.body_of(event, project="", actor=actor))
    return public_key
