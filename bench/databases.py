"""Shell commands that work each engine through its makers' own client, as an expert would by hand."""

from __future__ import annotations

import shlex
from urllib.parse import urlsplit

TYPES = {
    "order_id": "bigint", "customer_id": "integer", "quantity": "integer", "amount": "decimal(12,2)",
    "order_date": "date", "updated_at": "timestamp", "status": "text", "country": "text", "clerk": "text",
    "note": "text",
}
VALUES = list(TYPES)[1:]
COLUMNS = ", ".join(f"{name} {kind}" for name, kind in TYPES.items())
ROW = ", ".join(f"s.{name}" for name in TYPES)


class Database:
    """The SQL here is what PostgreSQL and DuckDB share. Tables are s (source) and t (target)."""

    timestamp = "timestamp"
    differs = " or ".join(f"t.{name} is distinct from s.{name}" for name in VALUES)

    def __init__(self, url: str) -> None:
        self.url, self.path = url, url.partition(":")[2]

    def sql(self, text: str) -> str:
        raise NotImplementedError

    def create(self, table: str, extra: str = "") -> str:
        columns = (COLUMNS + extra).replace("timestamp", self.timestamp)
        return self.sql(f"drop table if exists {table}; create table {table} ({columns})")

    def load(self, table: str, file: str) -> str:
        return self.sql(f"copy {table} from '{file}' (format csv, header)")

    def settle(self) -> str:
        return self.sql("checkpoint")

    def from_postgresql(self, source: Postgresql) -> str:
        return f"{source.sql('copy s to stdout (format csv, header)')} | {self.load('t', '/dev/stdin')}"

    def merge(self) -> str:
        changes = ", ".join(f"{name} = s.{name}" for name in VALUES)
        return self.sql(
            f"merge into t using s on t.order_id = s.order_id when matched and ({self.differs}) then update set"
            f" {changes} when not matched then insert values ({ROW})")

    def close_versions(self, now: str, still_open: str) -> str:
        return f"analyze d; update t set valid_to = {now} from d where d.order_id = t.order_id and {still_open}"

    def history(self, now: str, end: str) -> str:
        still_open = f"t.valid_to = {end}"
        return self.sql(
            f"begin; create temporary table d as select s.* from s left join t on t.order_id = s.order_id and"
            f" {still_open} where t.order_id is null or {self.differs}; {self.close_versions(now, still_open)};"
            f" insert into t select d.*, {now}, {end} from d; commit")

    def index_history(self) -> str:
        """An engine without hash joins needs an index."""
        return "true"


class Duckdb(Database):
    def sql(self, text: str) -> str:
        return f"duckdb -csv {self.path} -c {shlex.quote(text)}"


class Postgresql(Database):
    def sql(self, text: str) -> str:
        return f"psql -XAtq -v ON_ERROR_STOP=1 {self.url} -c {shlex.quote(text)}"

    def load(self, table: str, file: str) -> str:
        return self.sql(f"\\copy {table} from '{file}' (format csv, header)")

    def settle(self) -> str:
        return f"{self.sql('vacuum analyze')} && {super().settle()}"

    def from_postgresql(self, source: Postgresql) -> str:
        return f"{source.sql('copy s to stdout (format binary)')} | {self.sql('copy t from stdin (format binary)')}"


class Mysql(Database):
    timestamp = "datetime(6)"
    differs = " or ".join(f"not (t.{name} <=> s.{name})" for name in VALUES)

    def sql(self, text: str) -> str:
        url = urlsplit(self.url)
        return (
            f"mariadb --no-defaults --quick --batch --skip-column-names --local-infile --default-character-set=utf8mb4"
            f" -h{url.hostname} -P{url.port} -u{url.username} {url.path[1:]} -e {shlex.quote(text)}")

    def load(self, table: str, file: str) -> str:
        fields = ", ".join(f"@{name}" if name in ("country", "note") else name for name in TYPES)
        return self.sql(
            f"load data local infile '{file}' into table {table} fields terminated by ',' optionally enclosed by '\"'"
            f" escaped by '' ignore 1 lines ({fields}) set country = nullif(@country, ''), note = nullif(@note, '')")

    def settle(self) -> str:
        return self.sql("analyze table s, t; flush tables t for export")

    def from_postgresql(self, source: Postgresql) -> str:
        return source.sql("copy s to stdout") + " | " + self.sql("load data local infile '/dev/stdin' into table t")

    def to_postgresql(self, target: Postgresql) -> str:
        return self.sql("select * from s") + " | " + target.sql("copy t from stdin (null 'NULL')")

    def merge(self) -> str:
        changes = ", ".join(f"{name} = s.{name}" for name in VALUES)
        return self.sql(f"insert into t select {ROW} from s on duplicate key update {changes}")

    def close_versions(self, now: str, still_open: str) -> str:
        return f"update t join d on d.order_id = t.order_id set valid_to = {now} where {still_open}"

    def index_history(self) -> str:
        return self.sql("create index by_order on t (order_id)")


class Sqlite(Database):
    def sql(self, text: str) -> str:
        return f"sqlite3 -bail -csv {self.path} {shlex.quote(text)}"

    def load(self, table: str, file: str) -> str:
        """It stores the empty string for NULL, which the digest lets pass."""
        return self.sql(f".import --csv --skip 1 {file} {table}")

    def settle(self) -> str:
        return self.sql("analyze")

    def to_postgresql(self, target: Postgresql) -> str:
        return f"{self.sql('select * from s')} | {target.sql('copy t from stdin (format csv)')}"

    def merge(self) -> str:
        changes = ", ".join(f"{name} = excluded.{name}" for name in VALUES)
        differs = " or ".join(f"{name} is not excluded.{name}" for name in VALUES)
        return self.sql(f"insert into t select * from s where true on conflict do update set {changes} where {differs}")

    index_history = Mysql.index_history
