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

compare:
  # IS NOT DISTINCT FROM can only be joined by a nested loop.
  same:
    unknown: "{0} IS NOT DISTINCT FROM {1}"
    any: coalesce({0}, {zero}) = coalesce({1}, {zero}) AND ({0} IS NULL) = ({1} IS NULL)
  groupable:
    json: CAST({0} AS TEXT)
  ordered:
    text: "{0} COLLATE \"C\""

snippets:
  # Outside a function, only a failing cast can raise an error. clock_timestamp() keeps the planner from trying it.
  misfit: >-
    CAST('weir: "' || {0.text} || '" does not fit {portable}' || left(CAST(clock_timestamp() AS TEXT), 0) AS INTEGER) = 0
  numeric: CAST(CAST({0} AS TEXT) AS NUMERIC)
  is_number: ({0} ~ {@number} AND length({0}) < 10000)
  on_tick: CAST(extract(microseconds FROM CAST({0} AS {type})) AS INTEGER) % {tick} = 0
