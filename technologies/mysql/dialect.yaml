# MySQL 8 and MariaDB 10.5 or later.
syntax:
  name_quotes: "`"
  string_quotes: "'\""
  backslash: true
  hash_comments: true
  spaced_comments: true

names:
  fold: none
  max_length: 64

limits:
  decimal_digits: 65
  decimal_scale: 30
  varchar: 768
  no_nan: true
  no_infinity: true
  bytes_per_part: 2000
  nesting: 200

compare:
  mixed_dates: true
  same: "{0} <=> {1}"
  # An index on a column that ignores case still serves a comparison of its bytes, if those are UTF-8.
  for_index: CAST({0} AS BINARY)
  groupable:
    unbounded_text: IF(LOCATE('.', {0}) > 0, TRIM(TRAILING '.' FROM TRIM(TRAILING '0' FROM {0})), {0})

order:
  ascending_nulls_last: "{0} IS NULL, {0} ASC"
  ascending_nulls_first: "{0} ASC"
  descending_nulls_last: "{0} DESC"
  descending_nulls_first: "{0} IS NULL DESC, {0} DESC"

snippets:
  # The two servers name the collation differently, and each reads only its own kind of comment.
  exact: CHARACTER SET utf8mb4 /*M! COLLATE utf8mb4_nopad_bin */ /*!80017 COLLATE utf8mb4_0900_bin */
