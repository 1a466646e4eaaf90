extends: in_process

syntax:
  name_quotes: '"`['

names:
  fold: none
  max_length: 255

limits:
  decimal_digits: 15
  decimal_scale: 15
  no_nan: true
  bytes_per_part: 2000
  # Its parser has a stack of 100, of which a call or a CASE takes up to five.
  nesting: 14

compare:
  same: "{0} IS {1}"
