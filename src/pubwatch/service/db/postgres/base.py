"""Django looks for a backend's `DatabaseWrapper` in a module of this name."""

import json
import re
from typing import Any

from django.db.backends.postgresql import base, operations
from psycopg.types.json import Jsonb

#: The number of the advisory lock: "pubwatch" in ASCII.
WRITER = 0x7075627761746368
#: A null character in JSON, after any number of escaped backslashes.
NULL = re.compile(r"(?<!\\)((?:\\\\)*)\\u0000")


class DatabaseOperations(operations.DatabaseOperations):
    def adapt_json_value(self, value: Any, encoder: Any) -> Any:
        return Jsonb(value, dumps=_storable)


class DatabaseWrapper(base.DatabaseWrapper):
    """Transactions take turns. So what one has read still holds when it writes, and ids rise in the order of commits.

    They are short, and only the coordinator and the web app have any. Reading outside one waits for nothing.
    """

    ops_class = DatabaseOperations

    def set_autocommit(self, autocommit: bool, force_begin_transaction_with_broken_autocommit: bool = False) -> None:
        super().set_autocommit(autocommit, force_begin_transaction_with_broken_autocommit)
        if autocommit:
            return
        try:
            with self.wrap_database_errors:
                self.connection.execute(f"SELECT pg_advisory_xact_lock({WRITER})")
        except BaseException:  # no block has begun that could roll this back
            self.close()
            raise


def _storable(value: Any) -> str:
    """PostgreSQL takes neither a null character nor half a surrogate pair, and one page must not end a round."""
    return NULL.sub(r"\1\\ufffd", json.dumps(value, ensure_ascii=False)).encode(errors="replace").decode()
