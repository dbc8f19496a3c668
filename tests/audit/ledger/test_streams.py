import json
from hashlib import sha256

import pytest
from django.db import IntegrityError, connection

from audit.ledger import streams
from audit.ledger.format import Body, Head
from videoseek.content import canonical

NOTE = Body("project", "someone", {"type": "note", "text": "private"})
WHOLESALE = {
    "sqlite": "INSERT OR REPLACE INTO ledger_event SELECT * FROM ledger_event",
    "postgresql": "TRUNCATE ledger_event",
}


def test_each_header_names_the_one_before_and_holds_nothing_personal(ask):
    run = ask(question="Is the private sign shown?")

    previous = "0" * 64
    for sequence, entry in enumerate(streams.read(f"run/{run['id']}"), 1):
        header, body = json.loads(entry.header), json.loads(entry.body)
        assert set(header) == {"version", "stream", "sequence", "type", "time", "previous", "body"}
        assert (header["sequence"], header["previous"]) == (sequence, previous)
        assert header["body"] == sha256(entry.salt + entry.body).hexdigest()
        assert (canonical(header), canonical(body)) == (entry.header, entry.body)
        assert body["project"]
        assert body["actor"]
        previous = sha256(entry.header).hexdigest()
    assert sequence > 10


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE ledger_event SET header = body",
        "UPDATE ledger_event SET body = header",
        "UPDATE ledger_event SET body = NULL, salt = NULL",
        "DELETE FROM ledger_event",
        "{wholesale}",
        "UPDATE ledger_leaf SET head = ''",
        "DELETE FROM ledger_leaf",
    ],
)
def test_the_database_refuses_to_change_the_ledger(home, statement):
    streams.record("video/1", NOTE)

    with pytest.raises(IntegrityError, match="append-only"), connection.cursor() as cursor:
        cursor.execute(statement.format(wholesale=WHOLESALE[connection.vendor]))


def test_of_two_appends_after_one_head_only_the_first_succeeds(home):
    streams.append(Head("run/1"), NOTE)

    with pytest.raises(streams.StaleHeadError):
        streams.append(Head("run/1"), NOTE)
