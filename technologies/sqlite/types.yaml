# SQLite takes a column's affinity from words in its type: with TEXT among them, it leaves digits and dates alone.
types:
  integer: INT4
  bigint: INTEGER
  unbounded_text: DECIMAL_TEXT
  decimal_text: DECIMAL_TEXT({size},{scale})
  real: FLOAT4
  double: REAL
  date: DATE_TEXT
  time: TIME_TEXT({digits})
  timestamp: TIMESTAMP_TEXT({digits})
  timestamptz: TIMESTAMPTZ_TEXT({digits})
  uuid: UUID_TEXT
  json: JSON_TEXT
  any: TEXT

casts:
  boolean: INTEGER
  whole: INTEGER
  number: REAL
  blob: BLOB
  any: TEXT

# Columns that other programs filled may spell a value in any way, and are read into the canonical form.
read_types:
  bool: boolean
  int2: smallint
  int4: integer
  integer: bigint
  decimal_text: decimal
  float4: real
  real: double
  date_text: date
  time_text: time
  timestamp_text: timestamp
  timestamptz_text: timestamptz
  uuid_text: uuid
  json_text: json
  decimal: {type: decimal, native: if_wide}
  numeric: {type: decimal, native: if_wide}
  number: {type: decimal, native: if_wide}
  date: {type: date, native: local}
  time: {type: time, native: local}
  datetime: {type: timestamp, native: local}
  timestamp: {type: timestamp, native: local}
  timestamptz: {type: timestamptz, native: local}
  timestamp with time zone: {type: timestamptz, native: local}
  uuid: {type: uuid, native: local}
  "*int*": bigint
  "*char*": varchar
  "*clob*": text
  "*text*": text
  "*blob*": blob
  "*real*": double
  "*floa*": double
  "*doub*": double

columns:
  read_native: >-
    CASE WHEN weir_fits({0}, '{portable}', '{portable}', false) THEN weir_convert({0}, '{portable}', '{portable}')
    ELSE {0} END
  read_loose: "{0} COLLATE BINARY"

# SQLite's own reading of digits can be off by the last bit; a division is exact.
literals:
  boolean: "{1.raw}"
  whole: "{1.raw}"
  decimal: "{1.raw}"
  float: weir_convert({0}, 'text', '{portable}')
  date: "{0}"
  any: "{0}"

nulls: "NULL"

fits:
  whole:
    decimal_text: none
  decimal:
    float: always
  moment:
    date: none

convert:
  whole:
    whole: "{0}"
    decimal: "{0}"
    double: CAST({0} AS REAL)
    text: CAST({0} AS TEXT)
  exact:
    number: "{$convert}"
  real:
    double: "{0}"
  dated:
    dated: "{$convert}"
    text: "{0}"
  unknown: weir_convert({0}, '{portable}', '{portable}')
  any: "{$convert}"

convert_raises:
  whole:
    whole: false
    decimal: false
  any:
    text: false
    any: true

snippets:
  convert: weir_convert({0}, '{0.portable}', '{portable}')
