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

compare:
  same: "{0} IS {1}"

snippets:
  misfit: weir_fail('"' || {0.text} || '" does not fit {portable}')
