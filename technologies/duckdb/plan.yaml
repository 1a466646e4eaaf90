plan:
  intersect_all: true
  except_all: true
  full_join_on_any_condition: true
  series: cast(unnest(range(0, cast({0} as bigint) + 1)) as integer)
  call: (select * from {0}) {1}

  # JSON is taken apart by Weir's own functions, which leave numbers as they are written.
  json_items: unnest(string_split(weir_json_items({0}), chr(30))[2:])
  json_items_or_null: nullif(unnest(string_split(coalesce(weir_json_items({0}), chr(30)), chr(30))[2:]), '')
  json_member: weir_json_member({0}, {1})
  json_text: weir_json_text({0})
  shield: "{0}\noffset 0"
