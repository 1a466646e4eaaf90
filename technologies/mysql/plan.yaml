plan:
  full_join: false
  swaps_equal_columns: true
  joins_on_expressions: false
  fence: "{0}\nlimit 18446744073709551615"
  partition: "{0} partition ({1})"
