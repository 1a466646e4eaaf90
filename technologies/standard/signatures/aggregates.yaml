count:
  usage: count(*), count([distinct] value)
  about: Rows, or values that are not NULL.
  example: [count(*), 1]
  role: aggregate
  forms: {nothing: bigint, any: bigint}
sum:
  usage: sum([distinct] number)
  about: Exact for integers and decimals; NULL for no values.
  example: [sum(1.50), "1.50"]
  role: aggregate
  traits: arithmetic
  forms: {whole: bigint, exact: total, float: double}
avg:
  usage: avg([distinct] number)
  about: The sum divided by the count, as `/` does it.
  example: [avg(3), 3]
  role: aggregate
  forms:
    whole: = wide_sum($1) / nullif(count($1), 0)
    exact: = sum($1) / count($1)
    float: = sum($1) / count($1)
wide_sum: {role: aggregate, forms: {whole: double}}
min:
  usage: min(value)
  about: The lowest.
  example: [min('a'), a]
  role: aggregate
  forms: {any: first}
max:
  usage: max(value)
  about: The highest.
  example: [max(true), "true"]
  role: aggregate
  forms: {any: first}
median:
  usage: median(number)
  about: The middle one, or halfway between the two in the middle; a double.
  example: [median(2.5), 2.5]
  role: aggregate
  traits: ordered
  forms: {double: double}
stddev_samp:
  usage: stddev_samp(number), stddev_pop(number), var_samp(number), var_pop(number)
  also: stddev
  about: Of a sample, or of the whole population; a double. `variance` is `var_samp`.
  example: [stddev_pop(2), 0]
  role: aggregate
  forms: &spread {double: double}
stddev_pop: {usage: stddev_pop(number), role: aggregate, forms: *spread}
var_samp: {usage: var_samp(number), also: variance, role: aggregate, forms: *spread}
var_pop: {usage: var_pop(number), role: aggregate, forms: *spread}
listagg:
  usage: listagg([distinct] text [, 'separator']) [within group (order by ...)]
  also: string_agg
  about: Joins the values that are not NULL. The `order by` may also stand inside the parentheses.
  example: ["listagg('a', ', ') within group (order by 1)", a]
  role: aggregate
  traits: ordered
  forms:
    text: = listagg($1, '')
    text, literal: text
