"""Statistics describe the tables as they were when last analysed.

A planner that looks a new domain's id up in them expects one row, and picks plans that read the
whole domain once for each of its rows. So here it is shown no values, and plans each query for
an average domain, an average keyphrase and a short list. `tests/indexer/db/test_statistics.py`
counts the rows that the resulting plans read.
"""

import re
from contextlib import ExitStack
from typing import Any

from django.db.backends.postgresql import base
from django.db.models.lookups import In
from django.db.models.signals import post_migrate
from django.db.models.sql.compiler import SQLCompiler

from indexer.data_lock import DataLock
from indexer.postgresql.distinct_values import declare_distinct_values

_PLANNER_SETTINGS = (
    # Plan before the parameters are known. This needs Django's option `server_side_binding`.
    "SET plan_cache_mode = force_generic_plan;"
    # Reading a whole table may suit an average domain, but a small one would pay for the others.
    "SET enable_seqscan = off;"
    # A query that no index serves now seems costly enough to compile, which takes far longer.
    "SET jit = off"
)
_LIST_OF_PARAMETERS = re.compile(r" IN \((%s(?:, %s)*)\)$")
# An advisory lock, which holds across machines.
_DATA_LOCK = int.from_bytes(b"keyco-db")


class DatabaseWrapper(base.DatabaseWrapper, DataLock):
    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        with ExitStack() as on_failure:
            new = on_failure.enter_context(super().get_new_connection(conn_params))
            query = f"SELECT pg_try_advisory_lock_shared({_DATA_LOCK})"
            self._share(lambda: new.execute(query).fetchone()[0])
            new.commit()
            on_failure.pop_all()
        return new

    def _try_exclusive_lock(self) -> bool:
        with self.cursor() as cursor:
            cursor.execute(f"SELECT pg_try_advisory_lock({_DATA_LOCK})")
            return bool(cursor.fetchone()[0])

    def init_connection_state(self) -> None:
        super().init_connection_state()
        self.connection.execute(_PLANNER_SETTINGS)

    def _set_autocommit(self, autocommit: bool) -> None:
        """Begin each transaction without the plans that earlier foreign-key checks have left.

        One that was made for a table of a few rows may read all of it, for each row written.
        """
        if not autocommit:
            with self.wrap_database_errors:
                self.connection.execute("DISCARD PLANS")
        super()._set_autocommit(autocommit)  # type: ignore[misc]


def _in_array(lookup: "In[Any]", compiler: SQLCompiler, connection: DatabaseWrapper) -> Any:
    """Send the values of `__in` as one array, whose length the planner takes to be 10.

    For a list that it can count, it would rather read the whole domain, once for each batch.
    """
    sql, parameters = lookup.as_sql(compiler, connection)
    if not (found := _LIST_OF_PARAMETERS.search(sql)):
        return sql, parameters
    count = found[1].count("%s")
    return f"{sql[: found.start()]} = ANY(%s)", [*parameters[:-count], list(parameters[-count:])]


# Django's documented way to change a lookup's SQL for one database.
In.as_postgresql = _in_array  # type: ignore[attr-defined]
post_migrate.connect(declare_distinct_values)
