syntax:
  escape_strings: true
  dollar_quotes: true
  nested_comments: true

names:
  fold: lower
  max_length: 63

limits:
  unbounded_decimals: true
  varchar: 10485760
  no_nul: true
  bytes_per_part: 2000

compare:
  mixed_dates: true
  # IS NOT DISTINCT FROM can only be joined by a nested loop.
  same:
    unknown: "{0} IS NOT DISTINCT FROM {1}"
    any: coalesce({0}, {zero}) = coalesce({1}, {zero}) AND ({0} IS NULL) = ({1} IS NULL)
  groupable:
    json: CAST({0} AS TEXT)
  ordered:
    text: "{0} COLLATE \"C\""
    json: CAST({0} AS TEXT) COLLATE "C"
