functions:
  like/2: "{0} LIKE {1} ESCAPE ''"

  raise: "CAST('weir: ' || {0} || left({1.text}, 0) AS INTEGER) = 0"
  long_division: trim_scale(round(div({0} * 1e29, {1}) * 1e-29, 28))
  whole_division: {whole: "{0.result} / {1}", any: "div({0}, {1})"}
  round:
    float: CAST(round({$numeric}, CAST({1} AS INTEGER)) AS {type})
    any: round({0}, CAST({1} AS INTEGER))
  trunc:
    float: CAST(trunc({$numeric}, CAST({1} AS INTEGER)) AS {type})
    any: trunc({0}, CAST({1} AS INTEGER))
  random: random()

  # A column's own collation might know no letters but ASCII's.
  upper: upper({0} COLLATE "default")
  lower: lower({0} COLLATE "default")
  initcap: initcap({0} COLLATE "default")
  slice/2: substr({0}, CAST({1} AS INTEGER))
  slice/3: substr({0}, CAST({1} AS INTEGER), CAST({2} AS INTEGER))
  translate: translate({0*})
  trim: btrim({0}, {1})
  ltrim: ltrim({0}, {1})
  rtrim: rtrim({0}, {1})
  pad_start: lpad({0}, CAST({1} AS INTEGER), {2})
  pad_end: rpad({0}, CAST({1} AS INTEGER), {2})
  repeat: repeat({0}, CAST({1} AS INTEGER))
  reverse: reverse({0})
  split_part: split_part({0}, {1}, CAST({2} AS INTEGER))
  ascii: ascii(nullif({0}, ''))
  character_of: chr(CAST({0} AS INTEGER))
  md5: md5(convert_to({0}, 'UTF8'))
  sha256: encode(sha256(convert_to({0}, 'UTF8')), 'hex')

  add_days: {date: "{0} + CAST({1} AS INTEGER)", any: "{0} + {1} * INTERVAL '1 day'"}
  add_microseconds: "{0} + {1} * INTERVAL '1 microsecond'"
  plus_months: CAST({0} + {1} * INTERVAL '1 month' AS {type})
  days_between: "{0} - {1}"
  epoch_microseconds: CAST(extract(EPOCH FROM {0} - TIMESTAMP '1970-01-01') * 1000000 AS BIGINT)
  microsecond: CAST(extract(MICROSECONDS FROM {0}) AS INTEGER) % 1000000
  day_of_year: CAST(extract(DOY FROM {0}) AS INTEGER)
  iso_weekday: CAST(extract(ISODOW FROM {0}) AS INTEGER)
  iso_week: CAST(extract(WEEK FROM {0}) AS INTEGER)
  iso_year: CAST(extract(ISOYEAR FROM {0}) AS INTEGER)
  year_start: CAST(date_trunc('year', CAST({0} AS TIMESTAMP)) AS DATE)
  quarter_start: CAST(date_trunc('quarter', CAST({0} AS TIMESTAMP)) AS DATE)
  month_start: CAST(date_trunc('month', CAST({0} AS TIMESTAMP)) AS DATE)
  month_end: CAST(date_trunc('month', CAST({0} AS TIMESTAMP)) + INTERVAL '1 month -1 day' AS DATE)
  hour_start: date_trunc('hour', {0})
  minute_start: date_trunc('minute', {0})
  second_start: date_trunc('second', {0})
  date_text native: to_char({0}, {1})
  to_date native: >-
    CASE WHEN {0} ~ {2} THEN CAST(to_timestamp(btrim({0}), {1}) AS {type})
    WHEN CAST('weir: "' || {0} || '" is not a date of the form ' || {1} AS INTEGER) = 0 THEN NULL END

  # A numeric keeps its scale through a sum, and needs no cast.
  sum: {decimal: "sum({distinct}{0})", any: "CAST(sum({distinct}{0}){over} AS {type})"}
  sum filtered: {decimal: "sum({0}) FILTER (WHERE {1})", any: "CAST(sum({0}) FILTER (WHERE {1}) AS {type})"}
  count filtered: count({0}) FILTER (WHERE {1})
  min:
    text: min({0} COLLATE "C"){over} COLLATE "default"
    boolean: bool_and({0})
    uuid: CAST(min(CAST({0} AS TEXT) COLLATE "C"){over} AS UUID)
    json: CAST(min(CAST({0} AS TEXT) COLLATE "C"){over} AS JSON)
    blob: decode(min(encode({0}, 'hex') COLLATE "C"){over}, 'hex')
    any: min({0})
  max:
    text: max({0} COLLATE "C"){over} COLLATE "default"
    boolean: bool_or({0})
    uuid: CAST(max(CAST({0} AS TEXT) COLLATE "C"){over} AS UUID)
    json: CAST(max(CAST({0} AS TEXT) COLLATE "C"){over} AS JSON)
    blob: decode(max(encode({0}, 'hex') COLLATE "C"){over}, 'hex')
    any: max({0})
  median: percentile_cont(0.5) WITHIN GROUP (ORDER BY {0})
  median distinct: none
  listagg: string_agg({0}, {1}{order})
  listagg distinct: string_agg(DISTINCT {0} COLLATE "C", {1}{order}) COLLATE "default"
  lag/1: lag({$typed})
  lead/1: lead({$typed})
  lag: lag({$typed}, {1*})
  lead: lead({$typed}, {1*})
  first_value: first_value({$typed})
  last_value: last_value({$typed})
  nth_value: nth_value({$typed}, {1})

snippets:
  # A bare literal has no type where any would do.
  typed: {text: "CAST({0} AS TEXT)", "null": "CAST({0} AS TEXT)", any: "{0}"}

masks:
  letter: '"{0}"'
  write: {
    YYYY: YYYY, RRRR: YYYY, YYY: YYY, YY: YY, RR: YY, Y: Y, IYYY: IYYY, IY: IY, IW: IW, Q: Q, MM: MM, WW: WW, W: W,
    DDD: DDD, DD: DD, D: D, J: J, HH24: HH24, HH12: HH12, HH: HH12, MI: MI, SS: SS, FF: US, FF6: US, FF3: MS,
    MON: MON, Mon: Mon, mon: mon, MONTH: MONTH, Month: Month, month: month, DY: DY, Dy: Dy, dy: dy, DAY: DAY, Day: Day,
    day: day, AM: AM, PM: PM, am: am, pm: pm, FMYYYY: FMYYYY, FMMM: FMMM, FMDD: FMDD, FMMONTH: FMMONTH,
    FMMonth: FMMonth, FMmonth: FMmonth, FMDAY: FMDAY, FMDay: FMDay, FMday: FMday}
  read: {YYYY: YYYY, MM: MM, DD: DD, HH24: HH24, MI: MI, SS: SS}
