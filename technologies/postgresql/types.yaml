types:
  unbounded: NUMERIC
  decimal: NUMERIC({size},{scale})
  long_varchar: TEXT
  blob: BYTEA
  timestamptz: TIMESTAMPTZ({digits})
  any: TEXT

casts:
  text: TEXT

read_types:
  text: text
  bytea: blob
  time without time zone: time
  timestamp without time zone: timestamp
  character: {type: varchar, native: shared, write: none}
  bpchar: {type: text, native: shared, write: none}
  jsonb: {type: json, native: shared}
  money: {type: "decimal(19,2)", native: shared}
  oid: {type: bigint, native: shared}
  bit: {type: text, native: shared, write: "CAST({0} AS VARBIT)"}
  bit varying: {type: text, native: shared, write: "CAST({0} AS VARBIT)"}
  time with time zone: &own {type: text, native: shared}
  "interval*": *own
  xml: *own
  inet: {type: text, native: shared, read: "format('%s', {0}) || left(CAST({0} AS TEXT), 0)"}
  cidr: *own
  macaddr: *own
  macaddr8: *own
  point: *own
  line: *own
  lseg: *own
  box: *own
  path: *own
  polygon: *own
  circle: *own
  tsvector: *own
  tsquery: *own
  int4range: *own
  int8range: *own
  numrange: *own
  daterange: *own
  tsrange: *own
  tstzrange: *own
  "boolean[]": *own
  "smallint[]": *own
  "integer[]": *own
  "bigint[]": *own
  "numeric[]": *own
  "real[]": *own
  "double precision[]": *own
  "text[]": *own
  "character varying[]": *own
  "bytea[]": *own
  "date[]": *own
  "timestamp without time zone[]": *own
  "timestamp with time zone[]": *own
  "uuid[]": *own
  "json[]": *own
  "jsonb[]": *own

columns:
  read_native: CAST({0} AS {type})
  read_loose:
    text: "{0} COLLATE \"default\""
  write:
    json: CAST({0} AS JSON)
  write_native: CAST({0} AS {1.raw})

literals:
  blob: CAST({0} AS BYTEA)

fits:
  decimal:
    float: always
  float:
    unbounded: abs({0}) < 'Infinity'
  text:
    boolean: lower(btrim({0})) IN ('true', 'false', 't', 'f', 'yes', 'no', 'y', 'n', '1', '0')
    whole: >-
      CASE WHEN {$is_number} THEN scale(trim_scale({$numeric})) = 0 AND {$numeric} BETWEEN {min} AND {max}
      ELSE false END
    unbounded: "{$is_number}"
    decimal: >-
      CASE WHEN {$is_number} THEN scale(trim_scale({$numeric})) <= {scale} AND abs({$numeric}) < {limit}
      ELSE false END
    date: "{0} ~ {@date}"
    time: "{0} ~ {@time}"
    moment: "{0} ~ {@timestamp}"
    uuid: "{0} ~ {@uuid}"
    blob: "{0} ~ {@blob}"

fits_rounded:
  text: CASE WHEN {$is_number} THEN abs(round({$numeric}, {scale})) < {limit} ELSE false END

convert:
  text:
    whole: CAST({$numeric} AS {type})
    any: CAST(CAST({0} AS TEXT) AS {type})
