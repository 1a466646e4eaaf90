commit_proof:
  # It waits for a commit that is still on its way.
  read: SELECT token FROM {0} FOR UPDATE

tasks:
  # A statement that fails is undone alone, and DDL would end a savepoint.
  savepoints: false
  restore_schema: SELECT CONCAT('USE `', REPLACE(DATABASE(), '`', '``'), '`')
