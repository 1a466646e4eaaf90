functions:
  is distinct from: NOT ({0} <=> {1})
  is not distinct from: "{0} <=> {1}"
  like/2: "{0} LIKE replace({1}, '!', '!!') ESCAPE '!'"

  # Arithmetic on an unsigned column could not go below zero.
  "+": {whole: "CAST({0} AS SIGNED) + CAST({1} AS SIGNED)", decimal: "{$decimals} + {1}"}
  "-": {whole: "CAST({0} AS SIGNED) - CAST({1} AS SIGNED)", decimal: "{$decimals} - {1}"}
  "*": {whole: "CAST({0} AS SIGNED) * CAST({1} AS SIGNED)", decimal: "{$decimals} * {1}"}
  "/": >-
    CASE WHEN {1} <> 0 THEN {0} / {1} WHEN {0} IS NULL OR {1} IS NULL THEN NULL
    WHEN exp(1000 + length('weir: division by zero') + ({1} IS NULL)) = 0 THEN NULL END
  negate: {whole: "0 - CAST({0} AS SIGNED)", any: "-{0}"}
  raise: "exp(1000 + length('weir: ' {0}) + nullif({1} IS NULL, 1)) = 0"
  # Adding 0 takes the sign off a zero.
  modulo: {decimal: "CAST(mod({0}, {1}) + 0 AS {type})"}
  whole_division: CAST({0} AS SIGNED) DIV CAST({1} AS SIGNED)
  # On a double, ROUND goes by the binary value and takes halves to the even side.
  round:
    float: IF(abs({0}) < 1e30, CAST(round(CAST({0} AS DECIMAL(65,30)), {1}) AS DOUBLE), {0} + 0 * {1})
    any: CAST(round({0}, {1}) AS {type})
  trunc:
    float: IF(abs({0}) < 1e30, CAST(truncate(CAST({0} AS DECIMAL(65,30)), {1}) AS DOUBLE), {0} + 0 * {1})
    any: CAST(truncate({0}, {1}) AS {type})
  # Without the cast these are doubles of no places, and MariaDB rounds a quotient of two such to four.
  nearest: CAST(round({0}) AS DOUBLE)
  ceil: {float: "CAST(ceil({0}) AS DOUBLE)"}
  floor: {float: "CAST(floor({0}) AS DOUBLE)"}
  integer_value: "{0} DIV 1"
  random: rand()

  "||": concat({0*})
  slice/2: substring({0*})
  slice/3: substring({0*})
  pad_start: lpad({0*})
  pad_end: rpad({0*})
  repeat: repeat({0}, {1})
  reverse: reverse({0})
  ascii: ord(CONVERT(nullif(left({0}, 1), '') USING utf32))
  character_of: CAST(char({0} USING utf32) AS CHAR)
  md5: CAST(md5({0}) AS CHAR)
  sha256: CAST(sha2({0}, 256) AS CHAR)

  # Past the year 9999 these give NULL.
  add_days: coalesce({0} + INTERVAL {1} DAY, {$beyond})
  add_microseconds: coalesce({0} + INTERVAL {1} MICROSECOND, {$beyond})
  plus_months: coalesce({0} + INTERVAL {1} MONTH, {$beyond})
  days_between: datediff({0}, {1})
  epoch_microseconds: timestampdiff(MICROSECOND, '1970-01-01', {0})
  second: second({0})
  microsecond: microsecond({0})
  day_of_year: dayofyear({0})
  iso_weekday: weekday({0}) + 1
  iso_week: week({0}, 3)
  iso_year: yearweek({0}, 3) DIV 100
  year_start: CAST(date_format({0}, '%Y-01-01') AS DATE)
  quarter_start: CAST(date_format({0}, '%Y-01-01') AS DATE) + INTERVAL (quarter({0}) - 1) QUARTER
  month_start: CAST(date_format({0}, '%Y-%m-01') AS DATE)
  month_end: last_day({0})
  hour_start: CAST(date_format({0}, '%Y-%m-%d %H:00:00') AS {type})
  minute_start: CAST(date_format({0}, '%Y-%m-%d %H:%i:00') AS {type})
  second_start: CAST(date_format({0}, '%Y-%m-%d %H:%i:%s') AS {type})
  date_text native: date_format({0}, {1})
  to_date native: >-
    CASE WHEN {0} REGEXP {2} AND str_to_date(trim({0}), {1}) + INTERVAL 0 DAY IS NOT NULL
    THEN CAST(str_to_date(trim({0}), {1}) AS {type}) WHEN {0} IS NULL THEN NULL
    WHEN exp(1000 + length('weir: a text is not a date of the form that to_date expects') + ({0} IS NULL)) = 0
    THEN NULL END

  # CAST would cut a sum that is too large down to fit; DIV fails.
  sum: {whole: "sum({distinct}{0}){over} DIV 1", any: "sum({distinct}{0})"}
  min: {decimal_text: none, any: "min({0})"}
  max: {decimal_text: none, any: "max({0})"}
  stddev_samp distinct: none
  stddev_pop distinct: none
  var_samp distinct: none
  var_pop distinct: none
  listagg: group_concat({distinct}{0}{order} SEPARATOR {1})
  # MariaDB keeps ten places of these.
  percent_rank: none
  cume_dist: none
  lag/3: none
  lead/3: none

snippets:
  decimals: CAST({0} AS DECIMAL({0.size},{0.scale}))
  beyond: >-
    CAST(CASE WHEN {0} IS NULL OR {1} IS NULL THEN NULL
    WHEN exp(1000 + length('weir: a date is out of range') + ({0} IS NULL)) = 0 THEN NULL END AS {type})

# NULLs need a key of their own to sort last, and RANGE takes only one.
windows:
  range: false
  groups: false
  no_order: ORDER BY NULL
  # MariaDB lets two windows share one sort if a third fits both, and then gives wrong values. With this in front of
  # every partition, none fits another: {0} is a number above 1 that differs where the keys do.
  first_key: rand() < {0}

masks:
  letter: "{0}"
  write: {
    YYYY: "%Y", RRRR: "%Y", YY: "%y", RR: "%y", IYYY: "%x", IW: "%v", MM: "%m", DD: "%d", DDD: "%j", HH24: "%H",
    HH12: "%h",
    HH: "%h", MI: "%i", SS: "%s", FF: "%f", FF6: "%f", Mon: "%b", FMMonth: "%M", Dy: "%a", FMDay: "%W", AM: "%p",
    PM: "%p",
    FMMM: "%c", FMDD: "%e"}
  read: {YYYY: "%Y", MM: "%m", DD: "%d", HH24: "%H", MI: "%i", SS: "%s"}
