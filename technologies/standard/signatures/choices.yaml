case:
  usage: case [value] when a then b ... [else c] end
  about: The first branch that applies, in the type that holds all branches.
  example: [case when 1 > 2 then 0.5 else 1 end, "1.0"]
  forms: {"any, ...": case}
case value: {forms: {"any, ...": case value}}
coalesce:
  usage: coalesce(a, b, ...)
  also: [nvl, ifnull]
  about: The first that is not NULL.
  example: ["nvl(null, 'none')", none]
  traits: chain
  forms: {"same, ...": same}
nvl2:
  usage: nvl2(a, if_not_null, if_null)
  about: Chooses by whether `a` is NULL.
  example: ["nvl2(null, 1, 2)", 2]
  forms: {"any, any, any": = case when $1 is not null then $2 else $3 end}
iif:
  usage: iif(condition, a, b)
  also: if
  about: "`a` if the condition is true, else `b`."
  example: ["iif(1 > 2, 'yes', 'no')", "no"]
  forms: {"boolean, any, any": = case when $1 then $2 else $3 end}
nullif:
  usage: nullif(a, b)
  about: NULL if they are equal, else `a`.
  example: ["coalesce(nullif(0, 0), 7)", 7]
  forms: {"any, any": = case when $1 = $2 then null else $1 end}
decode:
  usage: decode(value, a, result, ... [, default])
  about: The result behind the first `a` that equals the value; NULL equals NULL.
  example: ["decode(null, 1, 'one', null, 'none', 'other')", none]
  forms: {"any, any, any, ...": decode}
greatest:
  usage: greatest(a, b, ...)
  about: The highest; NULL if any is NULL.
  example: ["greatest(1, 2.5, 2)", 2.5]
  forms: {"same, ...": extreme}
least:
  usage: least(a, b, ...)
  about: The lowest; NULL if any is NULL.
  example: ["least('a', 'B')", B]
  forms: {"same, ...": extreme}
