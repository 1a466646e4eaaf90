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
  tinyint: &small {type: smallint, native: shared}
  year: {type: smallint, native: shared, read: "CAST({0} AS SIGNED)"}
  "tinyint unsigned*": *small
  int: integer
  mediumint: &medium {type: integer, native: shared}
  "smallint unsigned*": *medium
  "mediumint unsigned*": *medium
  "int unsigned*": {type: bigint, native: shared}
  "bigint unsigned*": {type: "decimal(20,0)", native: shared}
  "decimal unsigned*": {type: decimal, native: shared}
  decimal: {type: decimal, native: if_wide, read: "CAST({0} AS CHAR)"}
  bit: {type: "decimal(20,0)", native: shared, read: "CAST({0} + 0 AS DECIMAL(20,0))", write: "CAST({0} AS UNSIGNED)"}
  "float*": real
  "double*": double
  char: varchar
  tinytext: text
  text: text
  mediumtext: text
  longtext: text
  binary: blob
  varbinary: blob
  tinyblob: blob
  mediumblob: blob
  longblob: blob
  time: {type: time, without_size: time(0)}
  datetime: {type: timestamp, without_size: timestamp(0)}
  timestamp: {type: timestamp, without_size: timestamp(0)}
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
  read_loose:
    text: CAST({0} AS CHAR)
    json: CAST({0} AS CHAR)

literals:
  whole: "{1.raw}"
  timestamptz: CAST('{1.raw}' AS {type})
  uuid: "{0}"
  json: "{0}"

patterns:
  anchored: \A(?:{0})\z

fits:
  decimal:
    float: always
  text:
    boolean: lower(trim({0})) IN ('true', 'false', 't', 'f', 'yes', 'no', 'y', 'n', '1', '0')
    date: "{0} REGEXP {@date}"
    time: "{0} REGEXP {@time}"
    moment: "{0} REGEXP {@timestamp}"
    uuid: "{0} REGEXP {@uuid}"
    blob: "{0} REGEXP {@blob}"

convert:
  boolean:
    text: CASE WHEN {0} THEN 'true' WHEN NOT {0} THEN 'false' END
  blob:
    text: CONCAT('\\x', lower(hex({0})))
