# A comment on the column keeps the portable type where the server has no type of its own for it.
types:
  integer: INT
  decimal_text: LONGTEXT {$exact} COMMENT 'weir:{portable}'
  real: FLOAT
  double: DOUBLE
  long_varchar: LONGTEXT {$exact} COMMENT 'weir:{portable}'
  varchar: VARCHAR({size}) {$exact}
  blob: LONGBLOB
  timestamp: DATETIME({digits})
  timestamptz: DATETIME({digits}) COMMENT 'weir:{portable}'
  uuid: CHAR(36) {$exact} COMMENT 'weir:uuid'
  json: LONGTEXT {$exact} COMMENT 'weir:json'
  any: LONGTEXT {$exact}

# An index holds at most 3072 bytes.
key_types:
  decimal_text: VARCHAR(255) {$exact} COMMENT 'weir:{portable}'
  long_varchar: VARCHAR(255) {$exact}
  varchar: none
  text: VARCHAR(255) {$exact}
  json: VARCHAR(255) {$exact} COMMENT 'weir:json'
  blob: VARBINARY(1020)

casts:
  boolean: SIGNED
  whole: SIGNED
  decimal: DECIMAL({size},{scale})
  real: FLOAT
  double: DOUBLE
  blob: BINARY
  date: DATE
  time: TIME({digits})
  moment: DATETIME({digits})
  any: CHAR

read_types:
  tinyint(1): boolean
  bit(1): {type: boolean, native: shared, read: "{0} + 0"}
  tinyint: {type: smallint, native: shared, allows: "{0} between -128 and 127"}
  year: {type: smallint, native: shared, read: "CAST({0} AS SIGNED)", keeps: "{0} = 0 OR {0} BETWEEN 1901 AND 2155"}
  "tinyint unsigned*": {type: smallint, native: shared, allows: "{0} between 0 and 255"}
  int: integer
  mediumint: {type: integer, native: shared, allows: "{0} between -8388608 and 8388607"}
  "smallint unsigned*": {type: integer, native: shared, allows: "{0} between 0 and 65535"}
  "mediumint unsigned*": {type: integer, native: shared, allows: "{0} between 0 and 16777215"}
  "int unsigned*": {type: bigint, native: shared, allows: "{0} between 0 and 4294967295"}
  "bigint unsigned*": {type: "decimal(20,0)", native: shared, allows: "{0} between 0 and 18446744073709551615"}
  "decimal unsigned*": {type: decimal, native: shared, allows: "{0} >= 0"}
  enum: {type: text, native: local, allows: "{0} in ({1})"}
  decimal: {type: decimal, native: if_wide, read: "CAST({0} AS CHAR)"}
  bit: {type: "decimal(20,0)", native: shared, read: "CAST({0} + 0 AS DECIMAL(20,0))", write: "CAST({0} AS UNSIGNED)"}
  float:
    type: real
    native: if_sized
    keeps: &real_scale CAST(round({0}, substring_index('{1}', ',', -1) + 0) AS FLOAT) = {0}
  double:
    type: double
    native: if_sized
    keeps: &double_scale abs(round({0}, substring_index('{1}', ',', -1) + 0) - {0}) <= abs({0}) * 1e-15
  "float *": {type: real, native: local, keeps: *real_scale}
  "double *": {type: double, native: local, keeps: *double_scale}
  # These hold fewer values than the portable type does, or change some. MariaDB cuts a long text that it copies from one
  # column to another without a word.
  char: {type: varchar, native: local, read: none, write: "rtrim({0})"}
  tinytext: {type: text, native: local, read: none, keeps: &tiny "octet_length({0}) <= 255"}
  text: {type: text, native: local, read: none, keeps: &plain "octet_length({0}) <= 65535"}
  mediumtext: {type: text, native: local, read: none, keeps: &medium "octet_length({0}) <= 16777215"}
  longtext: text
  # The driver's word for text that is not stored as UTF-8.
  char recoded: {type: varchar, native: local, read: &recode "CONVERT({0} USING utf8mb4)", write: "rtrim({0})"}
  "*char recoded": {type: varchar, native: local, read: *recode}
  tinytext recoded: {type: text, native: local, read: *recode, keeps: *tiny}
  text recoded: {type: text, native: local, read: *recode, keeps: *plain}
  mediumtext recoded: {type: text, native: local, read: *recode, keeps: *medium}
  longtext recoded: {type: text, native: local, read: *recode}
  binary: {type: blob, native: local, keeps: "octet_length({0}) = {1}"}
  varbinary: {type: blob, native: local, keeps: "octet_length({0}) <= {1}"}
  tinyblob: {type: blob, native: local, keeps: *tiny}
  blob: {type: blob, native: local, keeps: *plain}
  mediumblob: {type: blob, native: local, keeps: *medium}
  longblob: blob
  time: {type: time, without_size: time(0)}
  datetime: {type: timestamp, without_size: timestamp(0)}
  timestamp: {type: timestamp, without_size: timestamp(0), native: local}
  json: {type: json, native: local, read: "CAST({0} AS CHAR)"}
  uuid: {type: uuid, native: local, read: "CAST({0} AS CHAR)"}
  geometry: &shape {type: blob, native: shared}
  "*point": *shape
  "*linestring": *shape
  "*polygon": *shape
  "geom*collection": *shape

columns:
  read_native:
    text: CAST({0} AS CHAR)
    double: CAST({0} AS DOUBLE)
  read_loose:
    text: CONVERT({0}, CHAR)
    json: CONVERT({0}, CHAR)

literals:
  whole: "{1.raw}"
  timestamptz: CAST('{1.raw}' AS {type})
  uuid: "{0}"
  json: "{0}"

patterns:
  anchored: \A(?:{0})\z

snippets:
  # A query has no way to raise an error but an overflow, whose message quotes the expression.
  misfit: "exp(1000 + length('weir: a value does not fit {portable}') + ({0} IS NULL)) = 0"
  # In a strict INSERT, a cast that only warns elsewhere is an error. So every check looks before it casts.
  trimmed: "trim(replace(replace({0}, '\\t', ' '), '\u00a0', ' '))"
  is_number: ({$trimmed} REGEXP {@number} AND length({0}) < 300)
  is_plain_decimal: ({0} REGEXP '\\A-?(?=[0-9])[0-9]{0,{whole_digits}}([.][0-9]{0,{scale}})?\\z')
  has_exponent: (locate('e', lower({0})) > 0)
  exponent: IF({$has_exponent}, CAST(substring_index(lower({$trimmed}), 'e', -1) AS SIGNED), 0)
  mantissa: substring_index(lower({$trimmed}), 'e', 1)
  is_zero: ({$mantissa} NOT REGEXP '[1-9]')
  magnitude: (log10(abs(CAST({$mantissa} AS DOUBLE))) + {$exponent})
  significant: length(trim(BOTH '0' FROM regexp_replace({$mantissa}, '[-+.]', '')))
  # The place of the last digit that is not zero: 2 for 1.25, and -1 for 120.
  places: >-
    (length(regexp_substr({$mantissa}, '(?<=[.])[0-9]*')) - {$exponent} -
    length(regexp_substr(replace({$mantissa}, '.', ''), '0*$')))
  decimal: IF({$has_exponent} AND ({$is_zero} OR {$magnitude} < -40), 0, CAST({$trimmed} AS {type}))
  plain: >-
    IF({$has_exponent}, trim(TRAILING '.' FROM trim(TRAILING '0' FROM CAST({$trimmed} AS DECIMAL(65,30)))),
    concat(IF(left({$trimmed}, 1) = '-' AND NOT {$is_zero}, '-', ''), IF({$trimmed} REGEXP '^[-+0]*([.]|$)', '0', ''),
    trim(TRAILING '.' FROM regexp_replace({$trimmed}, '^[-+0]+', ''))))
  clock: regexp_substr({0}, '[0-9]+:[0-9][0-9](:[0-9][0-9]([.][0-9]{1,6})?)?')
  day: CAST(regexp_substr({0}, '[0-9]{8,8}|[0-9]+[-/.][0-9]+[-/.][0-9]+') AS DATE)
  offset: regexp_substr(substring({$trimmed}, 11), '[+-][0-9:]+$')
  on_tick: microsecond({0}) % {tick} = 0
  rounded: ({0} + INTERVAL ({tick} DIV 2 - (microsecond({0}) + {tick} DIV 2) % {tick}) MICROSECOND)
  timestamp: trim(TRAILING '.' FROM trim(TRAILING '0' FROM CAST(CAST({0} AS DATETIME(6)) AS CHAR)))

fits:
  double:
    whole: "{0} = floor({0}) AND {0} >= {min} AND {0} < {max} + 1e0"
  text:
    boolean: lower({$trimmed}) REGEXP {@boolean}
    whole: >-
      CASE WHEN {0} REGEXP {@short_integer} THEN CAST({0} AS SIGNED) BETWEEN {min} AND {max}
      WHEN NOT {$is_number} THEN false WHEN {$is_zero} THEN true WHEN {$places} > 0 OR {$magnitude} > 20 THEN false
      ELSE CAST({$trimmed} AS DECIMAL(65,0)) BETWEEN {min} AND {max} END
    unbounded_text: >-
      CASE WHEN NOT {$trimmed} REGEXP {@number} THEN false WHEN NOT {$has_exponent} THEN true
      WHEN length({0}) >= 300 THEN false ELSE {$is_zero} OR ({$places} <= 30 AND {$magnitude} < 34) END
    decimal_text: >-
      {$trimmed} REGEXP {@mantissa} AND {$trimmed} REGEXP '^[-+0]*[0-9]{0,{whole_digits}}([.][0-9]{0,{scale}}0*)?$'
    decimal: >-
      CASE WHEN {$is_plain_decimal} THEN true
      WHEN NOT {$is_number} THEN false WHEN {$is_zero} THEN true WHEN {$places} > {scale} THEN false
      ELSE {$significant} - {$places} <= {whole_digits} END
    double: >-
      CASE WHEN NOT {$is_number} THEN false WHEN {$is_zero} THEN true WHEN {$magnitude} NOT BETWEEN -323.6
      AND 308.254715559
      THEN false WHEN {$significant} <= 15 + 2 * ({$places} > 0) THEN true
      WHEN {$magnitude} > 34 OR {$places} > 30 THEN false
      ELSE CAST(CAST({$trimmed} AS DOUBLE) AS DECIMAL(65,30)) = CAST({$trimmed} AS DECIMAL(65,30)) END
    real: >-
      CASE WHEN NOT {$is_number} THEN false WHEN {$is_zero} THEN true WHEN {$magnitude} NOT BETWEEN -45.1 AND 38.531839
      THEN false WHEN {$significant} <= 6 THEN true WHEN {$magnitude} > 34 OR {$places} > 30 THEN false
      ELSE {$significant} <= 9 AND round(CAST(CAST({$trimmed} AS FLOAT) AS DECIMAL(65,30)), {$places}) =
      CAST({$trimmed} AS DECIMAL(65,30)) END
    date: "{$trimmed} REGEXP {@date}"
    coarse_time: via time
    time: "{$trimmed} REGEXP {@time}"
    coarse_moment: via timestamp
    moment: "{$trimmed} REGEXP {@timestamp}"
    uuid: "{$trimmed} REGEXP {@uuid}"
    json: json_valid({0})
  time:
    coarse_time: "{$on_tick}"
  moment:
    coarse_moment: "{$on_tick}"

fits_rounded:
  double:
    decimal: >-
      CASE WHEN abs({0}) < 1e34 THEN abs(round(CAST({0} AS DECIMAL(65,30)), {scale})) < {limit}
      ELSE abs({0}) < {limit} END
  text:
    decimal: >-
      CASE WHEN {$is_plain_decimal} THEN true WHEN NOT {$is_number} THEN false
      WHEN {$is_zero} OR {$magnitude} < -1 THEN true
      WHEN {$significant} - {$places} > {whole_digits} THEN false
      WHEN {size} = 65 THEN true ELSE abs(CAST({$trimmed} AS DECIMAL(65,{scale}))) < {limit} END
    double: CASE WHEN {$is_number} THEN {$is_zero} OR {$magnitude} BETWEEN -323.6 AND 308.254715559 ELSE false END
    real: CASE WHEN {$is_number} THEN {$is_zero} OR {$magnitude} BETWEEN -45.1 AND 38.531839 ELSE false END
  time: "{0} < TIME '23:59:59' OR microsecond({0}) < 1000000 - {tick} DIV 2"
  moment: "{0} < TIMESTAMP '9999-12-31 23:59:59' OR microsecond({0}) < 1000000 - {tick} DIV 2"

convert:
  text:
    boolean: lower({$trimmed}) IN ('true', 't', 'yes', 'y', 'on', '1')
    whole: CAST(IF({$has_exponent} AND {$is_zero}, 0, CAST({$trimmed} AS DECIMAL(65,0))) AS SIGNED)
    unbounded_text: "{$plain}"
    decimal_text: >-
      concat(substring_index({$plain}, '.', 1), IF({scale} > 0, '.', ''),
      rpad(regexp_substr({$plain}, '(?<=[.])[0-9]*'), {scale}, '0'))
    decimal: "{$decimal}"
    float: CAST({$trimmed} AS {type})
    date: "{$day}"
    coarse_time: via time
    time: CAST({$clock} AS TIME(6))
    coarse_moment: via timestamp
    moment: >-
      CAST(timestamp({$day}, IF(locate(':', {0}) > 0, {$clock}, '00:00')) - INTERVAL IF({$offset} = '', 0,
      concat(left({$offset}, 1), '1') * (substring({$offset}, 2, 2) * 60 +
      IF(length({$offset}) > 3, right({$offset}, 2), 0)))
      MINUTE AS {type})
    uuid: >-
      lower(insert(insert(insert(insert(regexp_replace({0}, '[^0-9a-fA-F]', ''), 21, 0, '-'), 17, 0, '-'), 13, 0, '-'),
      9, 0, '-'))
    blob: IF({0} REGEXP {@blob}, unhex(substring({0}, 3)), CAST({0} AS BINARY))
    json: "{0}"
  boolean:
    text: CASE WHEN {0} THEN 'true' WHEN NOT {0} THEN 'false' END
  whole:
    whole: "{0}"
  exact:
    unbounded_text: CAST({0} AS CHAR)
  real:
    # A float is printed with six digits, which may be too few to tell it from the next.
    text: IF(CAST(CAST({0} AS CHAR) AS FLOAT) = {0}, CAST({0} AS CHAR), CAST(CAST({0} AS DOUBLE) AS CHAR))
  double:
    whole: CAST({0} AS SIGNED)
    decimal: CAST({0} AS {type})
  time:
    text: trim(TRAILING '.' FROM trim(TRAILING '0' FROM CAST(CAST({0} AS TIME(6)) AS CHAR)))
    coarse_time: CAST({$rounded} AS {type})
    time: CAST({0} AS {type})
  timestamptz:
    text: concat({$timestamp}, '+00')
  moment:
    text: "{$timestamp}"
    coarse_moment: CAST({$rounded} AS {type})
  blob:
    text: concat('\\x', lower(hex({0})))

# These keep the value, but not always Weir's spelling of it, so expressions do them on the embedded engine.
convert_differs:
  float:
    text: true
    decimal_text: true
  real:
    exact: true
  text:
    decimal_text: true
    float: true
  decimal_text:
    float: true
    decimal_text: true
