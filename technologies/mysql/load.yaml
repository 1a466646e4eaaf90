# There is no `truncate`, because it commits.
load:
  # One more than the highest unsigned number is an error in every mode.
  refuse_if: "~0 + case when {0} then 1 else 0 end > 0"
  may_keep_failed_rows: true
  create_temporary: create temporary table
  # MariaDB has this variable. MySQL, which lacks it, cannot name a temporary table twice in one query.
  temporary_if: select @@aria_block_size as probe
  concat: concat({0}, {1})
  update_from: "update {0} as {1}, {2} set {4} where {3}"
  set_qualified: true
  delete_using: "delete {1} from {0} as {1}, {2} where {3}"
  delete_aliased: "delete {1} from {0} as {1} where {3}"
  ordered_subquery: "{0} limit 18446744073709551615"
  # Joins need an index on one side. Persistent statistics would show the table as empty until long after it is filled.
  index:
    create: "alter table {0} add index ({1}), stats_persistent = 0"
    # ALTER TABLE commits, even of a temporary table.
    inside_temporary: ", index ({1})"
    columns: 4
    prefix: 150
    for_joins: true
  checks_streamed_types: true
  new_uuid: uuid()
  # With stale statistics, MySQL would scan a target that has no index once for each row of the flow.
  target_first: "/*+ JOIN_PREFIX(T) */"
  statements:
    # Without the word, it would commit.
    drop_temporary: drop temporary table if exists {0}
    # In strict mode InnoDB refuses some 200 text columns, however short their values are.
    create_errors: "/*M! set statement innodb_strict_mode = 0 for */ create table if not exists {0} ({1})"
