plan:
  intersect_all: true
  except_all: true
  fence: "{0}\noffset 0"
  partition: "{2}"
  series: generate_series(0, {0})
  call: lateral (select * from {0}) {1}
  call_with_columns: lateral {0} as {1} ({2})
  cursor: "{1}"
  list_as_json: array_to_json
