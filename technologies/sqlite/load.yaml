load:
  create_temporary: create temporary table
  transactional_ddl: true
  update_from: as written
  ignores_references: true
  stores_as_given: true
  # The lowest integer has no absolute value.
  refuse_if: "abs(case when {0} then -9223372036854775807 - 1 else 1 end) = 1"
  # It makes an index of its own for a join, but not for EXISTS.
  index: {create: "create index {3} on {2} ({1})", columns: 8}
  delete_using: "delete from {0} where _rowid_ in (select {1}._rowid_ from {0} as {1}, {2} where {3})"
