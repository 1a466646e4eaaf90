commit_proof:
  token: SELECT CAST(txid_current() AS TEXT)
  status: SELECT txid_status({0})

tasks:
  # Gives the statement that undoes `use_schema`.
  restore_schema: SELECT format('SELECT set_config(''search_path'', %L, false)', current_setting('search_path'))
