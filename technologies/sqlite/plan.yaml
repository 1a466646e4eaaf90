plan:
  full_join: false                   # it has one, which compares every row with every other
  max_depth: 3                       # its parser's stack holds 100 entries
  max_nesting: 6
  joins_on_expressions: false
  fence: "{0}\nlimit -1 offset 0"
  call: "{0} {1}"
