"""Ways to falsify a run's events, each with the place at which a check must catch it."""

from audit.ledger.format import Head, entry_after


def _changed(entries, place, **fields):
    return [*entries[:place], entries[place]._replace(**fields), *entries[place + 1 :]]


def edited_body(entries):
    return _changed(entries, 5, body=entries[5].body.replace(b"focus", b"skim")), 6


def edited_header(entries):
    return _changed(entries, 5, header=entries[5].header.replace(b'"time":"2', b'"time":"1')), 6


def edited_last_header(entries):
    header = entries[-1].header.replace(b'"time":"2', b'"time":"1')
    return _changed(entries, len(entries) - 1, header=header), len(entries)


def swapped(entries):
    pair = [entries[5]._replace(sequence=5), entries[4]._replace(sequence=6)]
    return [*entries[:4], *pair, *entries[6:]], 5


def one_removed(entries):
    return [*entries[:6], *entries[7:]], 7


def tail_cut(entries):
    return entries[:-3], len(entries)


def all_deleted(entries):
    return [], len(entries)


def body_removed(entries):
    return _changed(entries, 5, body=None, salt=None), 6


def chain_recomputed(entries):
    forged = []
    for entry in edited_body(entries)[0]:
        forged.append(entry_after(forged[-1].head if forged else Head(entry.stream), entry.read()))
    return forged, len(entries)


def event_added(entries):
    return [*entries, entry_after(entries[-1].head, entries[-1].read())], None


FORGERIES = [
    edited_body,
    edited_header,
    edited_last_header,
    swapped,
    one_removed,
    tail_cut,
    all_deleted,
    body_removed,
    chain_recomputed,
    event_added,
]
