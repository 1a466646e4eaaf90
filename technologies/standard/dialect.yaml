# Standard SQL, which every technology starts from. docs/technologies.md explains the keys and the {blanks}.
syntax:
  name_quotes: '"'
  string_quotes: "'"

names:
  fold: upper
  max_length: 128

limits:
  decimal_digits: 38
  decimal_scale: 38

compare:
  same: "{0} IS NOT DISTINCT FROM {1}"

order:
  ascending_nulls_last: "{0} ASC NULLS LAST"
  ascending_nulls_first: "{0} ASC NULLS FIRST"
  descending_nulls_last: "{0} DESC NULLS LAST"
  descending_nulls_first: "{0} DESC NULLS FIRST"
