"+":
  usage: a + b
  about: Adds numbers, or days to a date. A fraction of a day gives a timestamp.
  example: [date '2024-02-28' + 1.5, "2024-02-29 12:00:00"]
  traits: arithmetic
  forms:
    whole, whole: bigint
    exact, exact: sum
    float, float: double
    date, integer: = add_days($1, $2)
    moment, whole: = add_days($1, $2)
    moment, float: = plus_seconds($1, $2 * 86400)
    exact, dated: = $2 + $1
    float, dated: = $2 + $1
"-":
  usage: a - b, -a
  about: Subtracts numbers, or days from a date. Between two dates it counts days; between timestamps, as a double.
  example: [date '2024-03-01' - date '2024-02-01', 29]
  traits: arithmetic
  forms:
    whole, whole: bigint
    exact, exact: sum
    float, float: double
    date, date: = days_between($1, $2)
    moment, moment: = (epoch_microseconds($1) - epoch_microseconds($2)) / 86400e6
    date, integer: = add_days($1, -$2)
    dated, whole: = $1 + -$2
    dated, float: = $1 + -$2
negate:
  traits: arithmetic
  forms: {whole: bigint, exact: first, float: double}
"*":
  usage: a * b
  about: Multiplies; decimals keep all their digits.
  example: [19.90 * 1.2, "23.880"]
  traits: arithmetic
  forms:
    whole, whole: bigint
    exact, exact: product
    float, float: double
"/":
  usage: a / b
  about: Never truncates, and gives a double; of an unbounded decimal, a decimal with up to 28 places.
  example: [0.7 / 0.2, 3.5]
  traits: fails
  forms:
    unbounded, long: = long_division($1, $2)
    long, unbounded: = long_division($1, $2)
    exact, nonzero: = safe_division(unscaled($1, $2), unscaled($2, $1))
    exact, exact: = unscaled($1, $2) / unscaled($2, $1)
    double, nonzero: = safe_division($1, $2)
    double, double: double
safe_division: {forms: {"double, double": double}}
long_division: {traits: [arithmetic, fails], forms: {"long, long": decimal}}
unscaled: {forms: {"exact, exact": unscaled}}
nearest: {forms: {double: double}}
divisor:
  forms:
    nonzero, any: = $1
    zero, any: = case when $2 is null then null when raise('division by zero', $2) then $1 end
    any, any: >-
      = case when $1 <> 0 then $1 when $1 is null or $2 is null then null
      when raise('division by zero', $1) then null end
raise: {traits: [condition, fails], forms: {"literal, any": boolean}}
div:
  usage: div(a, b)
  about: The whole part of the quotient, exact at any size.
  example: ["div(9007199254740993, -1)", -9007199254740993]
  forms:
    whole, whole: = whole_division($1, divisor($2, $1))
    long, long: = whole_division($1, $2)
    float, float: = trunc($1 / $2)
whole_division:
  traits: [arithmetic, fails]
  forms:
    whole, whole: bigint
    long, long: decimal
mod:
  usage: mod(a, b), a % b
  about: The remainder, with the sign of `a`.
  example: ["mod(-7.5, 2)", -1.5]
  forms:
    exact, exact: = modulo($1, divisor($2, $1))
    float, float: = $1 - $2 * trunc($1 / $2)
modulo:
  traits: arithmetic
  forms:
    whole, whole: bigint
    exact, exact: remainder
abs:
  usage: abs(number)
  about: Without its sign.
  example: [abs(-2.50), "2.50"]
  traits: arithmetic
  forms: {whole: bigint, exact: first, float: double}
sign:
  usage: sign(number)
  about: -1, 0 or 1.
  example: [sign(-2.5), -1]
  forms:
    any: = case when $1 > 0 then 1 when $1 < 0 then -1 when $1 = 0 then 0 end
round:
  usage: round(number [, places]), round(date)
  about: Halves go away from zero. A double rounds as its printed digits do, and a timestamp to the nearest day.
  example: ["round(2.01 / 2, 2)", 1.01]
  traits: arithmetic
  forms:
    exact: = round($1, 0)
    float: = round($1, 0)
    exact, places: rounded
    long, integer: first
    float, integer: double
    date: = $1
    moment: = trunc($1 + 0.5)
trunc:
  usage: trunc(number [, places]), trunc(date [, unit])
  about: >-
    Cuts digits off, or goes back to the start of the `YYYY`, `Q`, `MM`, `IW` (Monday), `D` (Sunday), `WW`, `W`,
    `DD`, `HH` or `MI`.
  example: ["trunc(date '2024-05-17', 'Q')", 2024-04-01]
  traits: arithmetic
  forms:
    exact: = trunc($1, 0)
    float: = trunc($1, 0)
    exact, places: rounded
    long, integer: first
    float, integer: double
    dated: = retyped(date_of($1), $1)
    dated, 'dd|ddd|j': = trunc($1)
    dated, 'yyyy|syyyy|year|yyy|yy|y|rrrr|rr': = retyped(year_start(date_of($1)), $1)
    dated, 'q': = retyped(quarter_start(date_of($1)), $1)
    dated, 'mm|mon|month|rm': = retyped(month_start(date_of($1)), $1)
    dated, 'iw': = retyped(date_of($1) - (iso_weekday($1) - 1), $1)
    dated, 'd|dy|day': = retyped(date_of($1) - mod(iso_weekday($1), 7), $1)
    dated, 'ww': = retyped(date_of($1) - mod(day_of_year($1) - 1, 7), $1)
    dated, 'w': = retyped(date_of($1) - mod(day($1) - 1, 7), $1)
    moment, 'hh|hh12|hh24': = hour_start($1)
    moment, 'mi': = minute_start($1)
nearest_integer:
  forms:
    exact: = round($1)
    float: = integer_value(round($1))
integer_value: {traits: fails, forms: {double: bigint}}
ceil:
  usage: ceil(number)
  also: ceiling
  about: Up to a whole number.
  example: [ceil(-1.5), -1]
  traits: arithmetic
  forms: {exact: rounded, float: double}
floor:
  usage: floor(number)
  about: Down to a whole number.
  example: [floor(-1.5), -2]
  traits: arithmetic
  forms: {exact: rounded, float: double}
power:
  usage: power(base, exponent)
  also: pow
  about: A double.
  example: ["power(2, -2)", 0.25]
  traits: fails
  forms: {"double, double": double}
sqrt:
  usage: sqrt(number)
  about: The square root; an error below zero.
  example: [sqrt(6.25), 2.5]
  forms:
    double: >-
      = case when $1 >= 0 then square_root($1)
      when $1 < 0 and raise('a negative number has no square root', $1) then null end
square_root: {traits: fails, forms: {double: double}}
exp:
  usage: exp(number)
  about: e to that power.
  example: [exp(0), 1]
  traits: fails
  forms: {double: double}
ln:
  usage: ln(number)
  about: The natural logarithm; an error unless the number is positive.
  example: [ln(1), 0]
  forms:
    double: = logarithm(positive_only($1))
log10:
  usage: log10(number)
  about: The logarithm to base 10.
  example: [log10(1000), 3]
  forms:
    double: = common_logarithm(positive_only($1))
log:
  usage: log(base, number)
  about: The logarithm to any base.
  example: ["log(2, 8)", 3]
  forms:
    double, double: = log10($2) / log10($1)
positive_only:
  forms:
    double: >-
      = case when $1 > 0 then $1
      when $1 <= 0 and raise('only a positive number has a logarithm', $1) then null end
logarithm: {forms: {double: double}}
common_logarithm: {forms: {double: double}}
random:
  usage: random()
  about: A new double from 0 up to 1 for each row.
  example: [random() < 1, "true"]
  traits: volatile
  forms: {nothing: double}
