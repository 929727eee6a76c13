"""Runs two requests against each other in every order that one pause can give.

One is stopped before each of its statements in turn, commits included. The other then runs until it ends or is seen
to wait, and the first goes on. Nothing depends on timing, and each round starts from the same rows.
"""

import threading
from concurrent.futures import ThreadPoolExecutor, wait
from itertools import count

from django.db import connection, connections

GIVE_UP_SECONDS = 60
WAITING = """
    SELECT wait_event = 'advisory' AND backend_xid IS NULL FROM pg_stat_activity
    WHERE pid = %s AND wait_event_type = 'Lock' AND cardinality(pg_blocking_pids(pid)) > 0
"""


class Runner:
    """A thread with a connection of its own."""

    def __init__(self):
        self.thread = ThreadPoolExecutor(1)
        self.is_paused, self.may_go = threading.Event(), threading.Event()

    def start(self, action, pause_at=None):
        self.steps, self.pause_at, self.pid = [], pause_at, None
        self.is_paused.clear()
        self.may_go.clear()
        self.future = self.thread.submit(self._run, action)

    def close(self):
        self.may_go.set()
        self.thread.submit(connections.close_all).result()
        self.thread.shutdown()

    def _run(self, action):
        own = connections["default"]

        def execute(proceed, sql, *rest):
            self.pid = own.connection.info.backend_pid
            if "SAVEPOINT" not in sql:
                self._step(sql)
            return proceed(sql, *rest)

        def commit():
            self._step("COMMIT")
            type(own).commit(own)

        own.commit = commit
        with own.execute_wrapper(execute):
            return action()

    def _step(self, sql):
        self.steps.append(sql)
        if len(self.steps) - 1 == self.pause_at:
            self.is_paused.set()
            assert self.may_go.wait(GIVE_UP_SECONDS)


class Race:
    def __init__(self):
        self.runners = Runner(), Runner()
        # Set by a request that waits without a lock.
        self.is_polling = threading.Event()

    def __call__(self, one, other):
        """Yields what the two returned, after each round. An error in either, such as a deadlock, fails the test."""
        restore = _snapshot()
        yield from self._rounds(one, other, restore)
        yield from (results[::-1] for results in self._rounds(other, one, restore))

    def close(self):
        for runner in self.runners:
            runner.close()

    def _rounds(self, one, other, restore):
        paused, rival = self.runners
        resume_from = 0
        for step in count():
            if step < resume_from:
                continue
            _execute(restore)
            self.is_polling.clear()
            paused.start(one, step)
            while not (paused.is_paused.wait(0.002) or paused.future.done()):
                pass
            if not paused.is_paused.is_set():
                paused.future.result()
                return
            print(f"Paused before step {step}: {paused.steps[step][:150]}")
            rival.start(other)
            is_shut_out = self._let_run(rival)
            paused.may_go.set()
            assert not wait([paused.future, rival.future], GIVE_UP_SECONDS).not_done
            results = paused.future.result(), rival.future.result()
            assert all(getattr(result, "status_code", 200) < 500 for result in results)
            yield results
            if is_shut_out and "COMMIT" in paused.steps[step:]:
                # It had written nothing, and would wait at the same place until that commit.
                resume_from = paused.steps.index("COMMIT", step) + 1

    def _let_run(self, rival):
        """True if it waits for a course's lock."""
        while wait([rival.future], 0.004).not_done and not self.is_polling.is_set():
            if rows := _execute(WAITING, [rival.pid]):
                return rows[0][0]
        return False


def _snapshot():
    """Returns the SQL that puts every row back. Building the course again would take ten times as long."""
    tables = connection.introspection.table_names()
    sizes = _execute(" UNION ALL ".join(f"SELECT '{table}', count(*) FROM {table}" for table in tables))
    filled = [table for table, size in sizes if size and table not in ("auth_permission", "django_content_type")]
    emptied = filled + [table for table, size in sizes if not size]
    _execute("DISCARD TEMP")
    _execute("".join(f"CREATE TEMP TABLE kept_{n} AS TABLE {table};" for n, table in enumerate(filled)))
    return "".join(
        [
            "BEGIN; SET LOCAL session_replication_role = replica;",
            *(f"DELETE FROM {table};" for table in emptied),
            *(f"INSERT INTO {table} TABLE kept_{n};" for n, table in enumerate(filled)),
            "COMMIT",
        ]
    )


def _execute(sql, parameters=None):
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        return cursor.description and cursor.fetchall()
