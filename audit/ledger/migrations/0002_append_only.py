"""Triggers refuse every change but one: the body of an erased stream's event may go."""

from typing import Any

from django.db import migrations

TABLES = ("ledger_event", "ledger_leaf", "ledger_erasedstream")

IS_ERASURE = """
    NEW.body IS NULL AND NEW.salt IS NULL
    AND NEW.id = OLD.id AND NEW.stream = OLD.stream AND NEW.sequence = OLD.sequence
    AND NEW.type = OLD.type AND NEW.header = OLD.header
    AND EXISTS (SELECT 1 FROM ledger_erasedstream erased WHERE erased.stream = OLD.stream)
"""


def sqlite_triggers() -> list[str]:
    return [
        f"""
        CREATE TRIGGER {table}_no_{verb} BEFORE {verb} ON {table}
        WHEN NOT ({IS_ERASURE if (table, verb) == ("ledger_event", "update") else "0"})
        BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END
        """
        for table in TABLES
        for verb in ("update", "delete")
    ]


def postgresql_triggers() -> list[str]:
    function = f"""
        CREATE FUNCTION ledger_refuse() RETURNS trigger LANGUAGE plpgsql AS $$
        BEGIN
            IF TG_TABLE_NAME = 'ledger_event' AND TG_OP = 'UPDATE' THEN
                IF {IS_ERASURE} THEN RETURN NEW; END IF;
            END IF;
            RAISE integrity_constraint_violation USING MESSAGE = 'the ledger is append-only';
        END $$
    """
    kinds = [("change", "UPDATE OR DELETE", "ROW"), ("truncate", "TRUNCATE", "STATEMENT")]
    return [function] + [
        f"CREATE TRIGGER {table}_no_{name} BEFORE {verbs} ON {table} "
        f"FOR EACH {level} EXECUTE FUNCTION ledger_refuse()"
        for table in TABLES
        for name, verbs, level in kinds
    ]


def install(apps: Any, schema_editor: Any) -> None:
    is_sqlite = schema_editor.connection.vendor == "sqlite"
    for statement in sqlite_triggers() if is_sqlite else postgresql_triggers():
        schema_editor.execute(statement, params=None)


class Migration(migrations.Migration):
    dependencies = [("ledger", "0001_initial")]
    operations = [migrations.RunPython(install)]
