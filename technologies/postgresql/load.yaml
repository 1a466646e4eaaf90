load:
  create_temporary: create temporary table
  create_lasting: create unlogged table
  transactional_ddl: true
  update_from: as written
  delete_using: as written
  refuse_if: "cast(case when {0} then 'a row needs checking' else '1' end as integer) = 1"
  link_module: LKM PostgreSQL Foreign Table
  link_schema: public
  new_uuid: gen_random_uuid()
  # A container's /dev/shm is often too small for the hash tables that `tune` allows.
  untune_on: could not resize shared memory segment
  statements:
    truncate: truncate table {0}
    hold_snapshot: set transaction isolation level repeatable read
    # A small sample is enough to choose between hashing and an index.
    analyze: set local default_statistics_target = 5; analyze {0}; set local default_statistics_target to default
    # Where no index serves a join, an estimate that is too low would make it quadratic, and one too high sort it.
    # Few rows have changed, so gathering them from several processes costs less than the planner thinks.
    prefer_hashing: set local enable_nestloop = off; set local enable_mergejoin = off; set local parallel_tuple_cost = 0
    # Walking two indexes is cheaper than the planner thinks, beside hashing whole rows.
    # Each process of such a join walks the whole inner index, so more than two gain little.
    prefer_indexes: >-
      set local enable_hashjoin = off; set local parallel_setup_cost = 0; set local parallel_tuple_cost = 0;
      set local max_parallel_workers_per_gather = 1
    # A trigger's own joins would be left with nested loops alone.
    prefer_lookups: >-
      select set_config('enable_mergejoin', 'off', true) from pg_class
      where reltype = pg_typeof(cast(null as {0})) and relkind = 'r' and not relhastriggers and not relhasrules
    # The planner would scan a whole target to find one row in a hundred.
    prefer_keys: set local random_page_cost = 0.01
    prefer_nothing: >-
      set local enable_mergejoin to default; set local enable_hashjoin to default; set local parallel_setup_cost to default;
      set local parallel_tuple_cost to default; set local max_parallel_workers_per_gather to default
    # Compiling a statement that runs once seldom pays, and hash tables should stay in memory.
    tune: >-
      select set_config('jit', 'off', true), set_config('work_mem',
      greatest(pg_size_bytes(current_setting('work_mem')) / 1024, 262144)::text, true)
