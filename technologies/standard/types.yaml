types:
  boolean: BOOLEAN
  smallint: SMALLINT
  integer: INTEGER
  bigint: BIGINT
  decimal: DECIMAL({size},{scale})
  decimal_text: VARCHAR
  real: REAL
  double: DOUBLE PRECISION
  varchar: VARCHAR({size})
  blob: BLOB
  date: DATE
  time: TIME({digits})
  timestamp: TIMESTAMP({digits})
  timestamptz: TIMESTAMP({digits}) WITH TIME ZONE
  uuid: UUID
  json: JSON
  any: VARCHAR

read_types:
  boolean: boolean
  smallint: smallint
  integer: integer
  bigint: bigint
  decimal: decimal
  numeric: decimal
  real: real
  double precision: double
  varchar: varchar
  character varying: varchar
  blob: blob
  date: date
  time: time
  timestamp: timestamp
  timestamp with time zone: timestamptz
  uuid: uuid
  json: json

literals:
  boolean: "{1.raw}"
  integer: "{1.raw}"
  text: "{0}"
  decimal_text: "{0}"
  blob: X'{1.raw}'
  date: DATE {0}
  any: CAST({0} AS {type})

nulls: CAST(NULL AS {type})

# Some value of each type, in canonical form.
zeros:
  boolean: "false"
  text: ""
  blob: \x
  date: 2000-01-01
  time: "00:00:00"
  timestamp: 2000-01-01 00:00:00
  timestamptz: 2000-01-01 00:00:00+00
  uuid: 00000000-0000-0000-0000-000000000000
  any: 0

# What base/convert.h reads, for servers that must check text themselves. <name> stands for another pattern.
patterns:
  anchored: ^(?:{0})$
  boolean: 'true|false|t|f|yes|no|y|n|on|off|1|0'
  mantissa: '[+-]?(?:[0-9]+[.]?[0-9]*|[.][0-9]+)'
  number: '<mantissa>(?:[eE][+-]?0*[0-9]{1,3})?'
  short_integer: '-?[0-9]{1,18}'
  not_finite: '[+-]?(?:nan|inf|infinity)'
  year: '(?!0000)[0-9]{4}'
  leap_year: '[0-9]{2}(?:0[48]|[2468][048]|[13579][26])|(?:0[48]|[2468][048]|[13579][26])00'
  any_month: '(?:0?[1-9]|1[0-2])[-/.](?:0?[1-9]|1[0-9]|2[0-8])'
  long_month: '(?:0?[13-9]|1[0-2])[-/.](?:29|30)|(?:0?[13578]|1[02])[-/.]31'
  packed_day: '(?:0[1-9]|1[0-2])(?:0[1-9]|1[0-9]|2[0-8])|(?:0[13-9]|1[0-2])(?:29|30)|(?:0[13578]|1[02])31'
  one_separator: '(?=[0-9]{4}(?:[0-9]|-[0-9]+-|/[0-9]+/|[.][0-9]+[.]))'
  any_day: '<year>(?:[-/.](?:<any_month>|<long_month>)|<packed_day>)|<leap_year>(?:[-/.]0?2[-/.]29|0229)'
  day: '<one_separator><any_day>'
  clock: '(?:[01]?[0-9]|2[0-3]):[0-5][0-9](?::[0-5][0-9](?:[.][0-9]{1,6}0{0,9})?)?'
  utc: ' ?(?:Z|z|UTC|[+-]00(?::?00)?)'
  zone: ' ?[+-](?:0[0-9]|1[0-5])(?::?[0-5][0-9])?'
  date: '<day>(?:[ T]0?0:00(?::00(?:[.]0{1,9})?)?<utc>?)?'
  time: '<clock><utc>?'
  # An offset could take the first or the last day out of range.
  timestamp: '<day>(?:[ T]<clock><utc>?)?|(?!0001|9999)<day>[ T]<clock><zone>'
  bare_uuid: '[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}|[0-9a-fA-F]{32}'
  uuid: '<bare_uuid>|[{]<bare_uuid>[}]'
  blob: '\\x(?:[0-9a-fA-F]{2})*'

fits:
  boolean:
    whole: always
    number: via integer
    decimal_text: via integer
  whole:
    whole: "{0} BETWEEN {min} AND {max}"
    decimal: "{0} > -{limit} AND {0} < {limit}"
  decimal:
    whole: "{0} = round({0}, 0) AND {0} BETWEEN {min} AND {max}"
    decimal: "{0} = round({0}, {scale}) AND {0} > -{limit} AND {0} < {limit}"
  exact:
    boolean: "{0} IN (0, 1)"
  text:
    varchar: char_length({0}) <= {size}
    blob: always
  moment:
    date: "{0} = CAST({0} AS DATE)"
  # What a server's own function gives is that server's to cast.
  unknown:
    varchar: none
    any: always

fits_rounded:
  decimal:
    decimal: abs(round({0}, {scale})) < {limit}

convert:
  boolean:
    integer: CAST({0} AS {type})
    number: via integer
    decimal_text: via integer
  exact:
    boolean: "{0} <> 0"
    number: CAST({0} AS {type})
  float:
    float: CAST({0} AS {type})
  dated:
    dated: CAST({0} AS {type})
  unknown: CAST({0} AS {type})

# {0} is the value, {1} whether it fits, {2} the conversion.
checked_cast: CASE WHEN {1} THEN {2} WHEN {0} IS NULL THEN NULL WHEN {$misfit} THEN NULL END
