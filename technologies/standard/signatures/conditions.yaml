and:
  usage: a and b
  about: True if both are; NULL stands for unknown.
  example: [null and false, "false"]
  traits: [condition, chain]
  forms: {"boolean, ...": boolean}
or:
  usage: a or b
  about: True if either is.
  example: [null or true, "true"]
  traits: [condition, chain]
  forms: {"boolean, ...": boolean}
not:
  usage: not a
  about: The opposite; it also goes before `in`, `between` and `like`.
  example: [not 1 > 2, "true"]
  traits: condition
  forms: {boolean: boolean}
"=":
  usage: a = b, a <> b, a < b, a <= b, a > b, a >= b
  about: Text compares by code point, with case and trailing spaces. `!=` and `^=` mean `<>`.
  example: ["'B' < 'a'", "true"]
  as: &equality {traits: condition, compares: equality, forms: {"alike, alike": boolean}}
"<>": *equality
"<": &ordering {traits: condition, compares: order, forms: {"alike, alike": boolean}}
"<=": *ordering
">": *ordering
">=": *ordering
is null:
  usage: a is [not] null
  about: The empty string is not NULL.
  example: ["'' is null", "false"]
  traits: condition
  forms: {any: boolean}
is not null: {traits: condition, forms: {any: boolean}}
is distinct from:
  usage: a is [not] distinct from b, a is [not] true, a is [not] false
  about: Compares with NULL as a value like any other.
  example: [1 is distinct from null, "true"]
  as: *equality
is not distinct from: *equality
between:
  usage: a between low and high
  about: Both ends count.
  example: [2 between 1 and 2, "true"]
  forms: {"any, any, any": = $1 >= $2 and $1 <= $3}
in:
  usage: a in (b, ...)
  about: True if it equals one of them.
  example: ["'a' in ('A', 'b')", "false"]
  traits: condition
  compares: equality
  forms: {"alike, alike, ...": boolean}
like:
  usage: text like pattern [escape character]
  about: "`%` is any text and `_` any one character. Case counts, and nothing escapes unless it is named."
  example: ["'10%' like '1_!%' escape '!'", "true"]
  traits: condition
  forms:
    text, text: boolean
    text, text, character: boolean
ilike:
  usage: text ilike pattern
  about: The same in any letter case.
  example: ["'École' ilike 'éc%'", "true"]
  forms:
    text, text: = lower($1) like lower($2)
    text, text, character: = lower($1) like lower($2) escape $3
