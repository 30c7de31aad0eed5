"""Django looks for a backend's `DatabaseWrapper` in a module of this name."""

import json
import re
from typing import Any

from django.db.backends.postgresql import base, operations
from psycopg.types.json import Jsonb

#: The number of the advisory lock: "pubwatch" in ASCII.
WRITE_LOCK_ID = 0x7075627761746368
#: A null character in JSON, after any number of escaped backslashes.
NULL = re.compile(r"(?<!\\)((?:\\\\)*)\\u0000")


class DatabaseOperations(operations.DatabaseOperations):
    def adapt_json_value(self, value: Any, encoder: Any) -> Any:
        return Jsonb(value, dumps=_dump_json)

    def clean_json_text(self, text: str) -> str:
        """Return serialised ASCII JSON as PostgreSQL accepts it."""
        return _dump_json(json.loads(text)) if "\\u0000" in text or "\\ud" in text else str(text)


class DatabaseWrapper(base.DatabaseWrapper):
    """Serialises transactions, so reads stay valid until the commit and ids increase in commit order.

    Transactions are short, and only the coordinator and the web app use them. Reads outside them never wait.
    """

    ops_class = DatabaseOperations

    def init_connection_state(self) -> None:
        """Set the session's parameters by a query, since PgBouncer refuses them at startup. The operator's own stay."""
        super().init_connection_state()
        query = "SELECT set_config(name, %s, false) FROM pg_settings WHERE name = %s AND source <> 'client'"
        for name, value in self.settings_dict["SESSION"].items():
            self.connection.execute(query, [value, name])

    def set_autocommit(self, autocommit: bool, force_begin_transaction_with_broken_autocommit: bool = False) -> None:
        super().set_autocommit(autocommit, force_begin_transaction_with_broken_autocommit)
        if autocommit:
            return
        try:
            with self.wrap_database_errors:
                self.connection.execute(f"SELECT pg_advisory_xact_lock({WRITE_LOCK_ID})")
        except BaseException:  # no atomic block has started yet, so nothing else would roll back
            self.close()
            raise


def _dump_json(value: Any) -> str:
    """Serialise JSON, replacing nulls and lone surrogates. PostgreSQL rejects them, which would abort a round."""
    return NULL.sub(r"\1\\ufffd", json.dumps(value, ensure_ascii=False)).encode(errors="replace").decode()
