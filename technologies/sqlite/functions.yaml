functions:
  is distinct from: "{0} IS NOT {1}"
  is not distinct from: "{0} IS {1}"
  like/2: "{0} GLOB weir_glob({1}, '')"
  like/3: "{0} GLOB weir_glob({1}, {2})"

  # An integer that overflows turns into a float, which weir_convert refuses. A decimal is the double nearest to it.
  "+": {whole: "weir_convert({0} + {1}, 'bigint', 'bigint')", decimal: "weir_round({0} + {1}, {scale})"}
  "-": {whole: "weir_convert({0} - {1}, 'bigint', 'bigint')", decimal: "weir_round({0} - {1}, {scale})"}
  "*": {whole: "weir_convert({0} * {1}, 'bigint', 'bigint')", decimal: "weir_round({0} * {1}, {scale})"}
  negate: {whole: "weir_convert(-{0}, 'bigint', 'bigint')", any: "-{0}"}
  whole_division: weir_convert({0} / {1}, 'bigint', 'bigint')
  modulo:
    whole: "{0} % {1}"
    any: weir_convert(weir_decimal_remainder({0.text}, {1.text}), 'text', '{portable}')
  nearest: weir_round({0}, 0)
  integer_value: weir_convert({0}, 'double', 'bigint')
  round: weir_round({0}, {1})
  trunc: weir_trunc({0}, {1})
  ceil: {float: "ceil({0})", any: "ceil({0})"}
  floor: {float: "floor({0})", any: "floor({0})"}
  common_logarithm: weir_log10({0})
  random: (random() & 9007199254740991) / 9007199254740992.0

  pad_start: weir_pad({0}, {1}, {2}, 'start')
  pad_end: weir_pad({0}, {1}, {2}, 'end')
  ascii: unicode({0})
  character_of: char({0})

  add_days: weir_date_add({0}, {1}, 'day')
  add_microseconds: weir_date_add({0}, {1}, 'microsecond')
  plus_months: weir_date_add({0}, {1}, 'month')
  days_between: CAST(julianday({0}) - julianday({1}) AS INTEGER)
  epoch_microseconds: CAST(weir_epoch_microseconds({0}) AS INTEGER)
  year: CAST(substr({0}, 1, 4) AS INTEGER)
  quarter: (CAST(substr({0}, 6, 2) AS INTEGER) + 2) / 3
  month: CAST(substr({0}, 6, 2) AS INTEGER)
  day: CAST(substr({0}, 9, 2) AS INTEGER)
  hour: {time: "CAST(substr({0}, 1, 2) AS INTEGER)", any: "CAST(substr({0}, 12, 2) AS INTEGER)"}
  minute: {time: "CAST(substr({0}, 4, 2) AS INTEGER)", any: "CAST(substr({0}, 15, 2) AS INTEGER)"}
  second: {time: "CAST(substr({0}, 7, 2) AS INTEGER)", any: "CAST(substr({0}, 18, 2) AS INTEGER)"}
  microsecond: CAST(weir_date_text({0}, 'FF6') AS INTEGER)
  day_of_year: CAST(weir_date_text({0}, 'DDD') AS INTEGER)
  iso_weekday: (CAST(weir_date_text({0}, 'D') AS INTEGER) + 5) % 7 + 1
  iso_week: CAST(weir_date_text({0}, 'IW') AS INTEGER)
  iso_year: CAST(weir_date_text({0}, 'IYYY') AS INTEGER)
  date_of: substr({0}, 1, 10)
  time_of: replace(substr({0}, 12), '+00', '')
  year_start: substr({0}, 1, 4) || '-01-01'
  quarter_start: substr({0}, 1, 5) || substr('01040710', (substr({0}, 6, 2) - 1) / 3 * 2 + 1, 2) || '-01'
  month_start: substr({0}, 1, 7) || '-01'
  month_end: weir_month_end({0})
  hour_start: {timestamptz: "substr({0}, 1, 13) || ':00:00+00'", any: "substr({0}, 1, 13) || ':00:00'"}
  minute_start: {timestamptz: "substr({0}, 1, 16) || ':00+00'", any: "substr({0}, 1, 16) || ':00'"}
  second_start: {timestamptz: "substr({0}, 1, 19) || '+00'", any: "substr({0}, 1, 19)"}
  to_number: weir_convert(weir_text_number({0}, {1}), 'text', '{portable}')

  sum: sum({distinct}{0})
  wide_sum: total({distinct}{0})
  stddev_samp: none
  stddev_pop: none
  var_samp: none
  var_pop: none

text_decimals:
  sum:
    decimal: weir_decimal_multiply(sum({distinct}CAST(weir_round({0} * {0.unit}, 0) AS INTEGER)){over}, '1e-{0.scale}')
