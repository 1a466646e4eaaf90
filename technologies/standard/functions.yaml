# SQL for the functions of signatures/. What has no rule, or `none`, runs on the embedded engine.
functions:
  and: "{0} AND {1}"
  or: "{0} OR {1}"
  not: NOT {0}
  "=": "{0} = {1}"
  "<>": "{0} <> {1}"
  "<": "{0} < {1}"
  "<=": "{0} <= {1}"
  ">": "{0} > {1}"
  ">=": "{0} >= {1}"
  is null: "{0} IS NULL"
  is not null: "{0} IS NOT NULL"
  is distinct from: "{0} IS DISTINCT FROM {1}"
  is not distinct from: "{0} IS NOT DISTINCT FROM {1}"
  in: "{0} IN ({1*})"
  like/2: "{0} LIKE {1}"
  like/3: "{0} LIKE {1} ESCAPE {2}"
  coalesce: coalesce({0*})

  "+": {whole: "{0.result} + {1}", any: "{0} + {1}"}
  "-": {whole: "{0.result} - {1}", any: "{0} - {1}"}
  "*": {whole: "{0.result} * {1}", any: "{0} * {1}"}
  "/": "{0} / {1}"
  negate: -{0.result}
  safe_division: "{0} / {1}"
  nearest: round({0})
  integer_value: CAST({0} AS {type})
  modulo: {whole: "mod({0.result}, {1})", any: "CAST(mod({0}, {1}) AS {type})"}
  abs: abs({0.result})
  ceil: {float: "ceil({0})", any: "CAST(ceil({0}) AS {type})"}
  floor: {float: "floor({0})", any: "CAST(floor({0}) AS {type})"}
  power: power({0}, {1})
  square_root: sqrt({0})
  exp: exp({0})
  logarithm: ln({0})
  common_logarithm: log10({0})

  "||": "{0} || {1}"
  length: {blob: "octet_length({0})", any: "char_length({0})"}
  upper: upper({0})
  lower: lower({0})
  slice/2: substring({0} FROM {1})
  slice/3: substring({0} FROM {1} FOR {2})
  instr/2: position({1} IN {0})
  replace_all: replace({0*})
  trim_one: trim(BOTH {1} FROM {0})
  ltrim_one: trim(LEADING {1} FROM {0})
  rtrim_one: trim(TRAILING {1} FROM {0})

  year: CAST(extract(YEAR FROM {0}) AS {type})
  quarter: CAST(extract(QUARTER FROM {0}) AS {type})
  month: CAST(extract(MONTH FROM {0}) AS {type})
  day: CAST(extract(DAY FROM {0}) AS {type})
  hour: CAST(extract(HOUR FROM {0}) AS {type})
  minute: CAST(extract(MINUTE FROM {0}) AS {type})
  second: CAST(floor(extract(SECOND FROM {0})) AS {type})
  date_of: CAST({0} AS DATE)
  time_of: CAST({0} AS {type})
  digits_value: CAST({0} AS {type})

  count/0: count(*)
  count/1: count({distinct}{0})
  sum: CAST(sum({distinct}{0}){over} AS {type})
  wide_sum: CAST(sum({distinct}{0}){over} AS {type})
  min: min({0})
  max: max({0})
  stddev_samp: stddev_samp({distinct}{0})
  stddev_pop: stddev_pop({distinct}{0})
  var_samp: var_samp({distinct}{0})
  var_pop: var_pop({distinct}{0})

  row_number: row_number()
  rank: rank()
  dense_rank: dense_rank()
  percent_rank: percent_rank()
  cume_dist: cume_dist()
  ntile: CAST(ntile({0}){over} AS {type})
  lag: lag({0*})
  lead: lead({0*})
  first_value: first_value({0})
  last_value: last_value({0})
  nth_value: nth_value({0}, {1})

windows:
  range: true
  groups: true
