row_number:
  usage: row_number() over (...)
  about: The row's number, from 1.
  example: [row_number() over (order by 1), 1]
  as: &ranking {role: window, traits: frameless, forms: {nothing: bigint}}
rank:
  usage: rank() over (...)
  about: The same for equal rows, with gaps after them.
  example: [rank() over (), 1]
  as: *ranking
dense_rank:
  usage: dense_rank() over (...)
  about: The same without gaps.
  example: [dense_rank() over (), 1]
  as: *ranking
percent_rank:
  usage: percent_rank() over (...)
  about: The rank, from 0 to 1.
  example: [percent_rank() over (), 0]
  as: &share {role: window, traits: frameless, forms: {nothing: double}}
cume_dist:
  usage: cume_dist() over (...)
  about: The share of rows up to and with its equals.
  example: [cume_dist() over (), 1]
  as: *share
ntile:
  usage: ntile(n) over (...)
  about: Which of `n` groups of like size the row is in.
  example: [ntile(4) over (), 1]
  role: window
  traits: frameless
  forms: {positive: bigint}
lag:
  usage: lag(value [, rows [, default]]) [ignore nulls] over (...)
  about: The value so many rows before.
  example: ["lag(1, 1, 0) over ()", 0]
  as: &offset
    role: window
    traits: frameless
    forms: {any: first, "any, natural": first, "same, natural, same": same}
lead:
  usage: lead(value [, rows [, default]]) [ignore nulls] over (...)
  about: The value so many rows after.
  example: [lead(1) over () is null, "true"]
  as: *offset
first_value:
  usage: first_value(value) [ignore nulls] over (...)
  about: The value in the frame's first row.
  example: [first_value('a') over (), a]
  as: &framed {role: window, forms: {any: first}}
last_value:
  usage: last_value(value) [ignore nulls] over (...)
  about: The value in the frame's last row.
  example: [last_value('a') ignore nulls over (), a]
  as: *framed
nth_value:
  usage: nth_value(value, n) over (...)
  about: The value in the frame's nth row.
  example: ["nth_value('a', 1) over ()", a]
  role: window
  forms: {"any, positive": first}
lag ignore nulls: *offset
lead ignore nulls: *offset
first_value ignore nulls: *framed
last_value ignore nulls: *framed
range_key:
  forms:
    whole: = $1
    float: = $1
    dated: = $1 - date '1970-01-01'
