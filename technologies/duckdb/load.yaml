load:
  create_temporary: create temporary table
  transactional_ddl: true
  update_from: as written
  delete_using: as written
  refuse_if: "cast(case when {0} then 'a row needs checking' else '1' end as integer) = 1"
  new_uuid: uuid()
  prefers_merge: true
