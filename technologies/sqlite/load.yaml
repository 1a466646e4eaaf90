load:
  create_temporary: create temporary table
  transactional_ddl: true
  update_from: as written
  # The lowest integer has no absolute value.
  refuse_if: "abs(case when {0} then -9223372036854775807 - 1 else 1 end) = 1"
