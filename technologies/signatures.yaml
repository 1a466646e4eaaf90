# The portable operators and functions. docs/expressions.md lists those that have a `usage`, and the tests run each
# `example` on every engine; the others are building blocks, which users cannot call.
#
# `forms` maps parameters to a result; the first form that takes the arguments wins, those that need no conversion from
# or to text before the rest. A result is a type, "= EXPRESSION" over $1, $2, ..., or a rule of src/sql/bind/results.c.
# A form with a type or a rule needs SQL under `functions` in each technology. `as` holds what several entries share.
#
#   text boolean date time blob   that type
#   dated                         a date or a timestamp;  moment: the same, made a timestamp
#   whole                         an integer;  narrow: but no bigint;  integer: any number, cut to an integer
#   exact                         an integer or a decimal;  unbounded: of over 38 digits;  long: any, made unbounded
#   float                         any number, made a double;  double: a value of unknown type too
#   any                           anything;  same: all made one type;  alike: all made comparable
#   literal character 'a|b'       a text literal: any, of one character, or one of these
#   positive natural places       an integer literal: from 1, from 0, or from -18 to 18;  zero, nonzero: a number
groups:
  Conditions:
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

  Choices:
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

  Numbers:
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
        any, any: = case when $1 <> 0 then $1 when $1 is null or $2 is null then null when raise('division by zero', $1) then null end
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
      usage: round(number [, places])
      about: Halves go away from zero. A double rounds as its printed digits do.
      example: ["round(2.01 / 2, 2)", 1.01]
      traits: arithmetic
      forms:
        exact: = round($1, 0)
        float: = round($1, 0)
        exact, places: rounded
        long, integer: first
        float, integer: double
    trunc:
      usage: trunc(number [, places]), trunc(date [, unit])
      about: >-
        Cuts digits off, or goes back to the start of the `YYYY`, `Q`, `MM`, `IW` (Monday), `D` (Sunday), `WW`, `W`, `DD`,
        `HH` or `MI`.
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
        double: = case when $1 >= 0 then square_root($1) when $1 < 0 and raise('a negative number has no square root', $1) then null end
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
        double: = case when $1 > 0 then $1 when $1 <= 0 and raise('only a positive number has a logarithm', $1) then null end
    logarithm: {forms: {double: double}}
    common_logarithm: {forms: {double: double}}
    random:
      usage: random()
      about: A new double from 0 up to 1 for each row.
      example: [random() < 1, "true"]
      traits: volatile
      forms: {nothing: double}

  Text:
    "||":
      usage: a || b
      about: Joins values as text; NULL if any is NULL.
      example: ["'no. ' || 1.50", no. 1.50]
      traits: chain
      forms: {"text, ...": text}
    concat:
      usage: concat(a, b, ...)
      about: The same, but leaves NULLs out.
      example: ["concat('a', null, 'b')", ab]
      forms: {"text, ...": concat}
    concat_ws:
      usage: concat_ws(separator, a, b, ...)
      about: Joins those that are not NULL, with the separator between them.
      example: ["concat_ws('-', 'a', null, 'b')", a-b]
      forms: {"text, text, ...": concat}
    length:
      usage: length(text)
      also: [char_length, character_length]
      about: In code points; of a blob, in bytes.
      example: [length('größe'), 5]
      forms: {text: integer, blob: integer}
    upper:
      usage: upper(text)
      also: ucase
      about: One character for each, so `ß` stays.
      example: [upper('größe'), GRÖßE]
      forms: {text: first}
    lower:
      usage: lower(text)
      also: lcase
      about: The other way.
      example: [lower('ÉCOLE'), école]
      forms: {text: first}
    initcap:
      usage: initcap(text)
      about: A capital at the start of each run of letters and digits, and none elsewhere.
      example: [initcap('jean-LUC'), Jean-Luc]
      forms: {text: first}
    substr:
      usage: substr(text, start [, length]), substring(text from start [for length])
      also: substring
      about: Counts from 1, or back from the end where `start` is negative; 0 is 1.
      example: ["substr('abcdef', -3, 2)", de]
      forms:
        text, positive: = slice($1, $2)
        text, positive, natural: = slice($1, $2, $3)
        text, positive, integer: = slice($1, $2, not_negative($3))
        text, integer: = slice($1, slice_start($1, $2))
        text, integer, integer: = slice($1, slice_start($1, $2), not_negative($3))
    slice:
      forms:
        text, whole: first
        text, whole, whole: first
    slice_start:
      forms:
        text, whole: >-
          = case when $2 > 0 then $2 when $2 = 0 then 1 when length($1) + $2 >= 0 then length($1) + $2 + 1
          when $2 < 0 then length($1) + 1 end
    not_negative:
      forms:
        natural: = $1
        whole: = case when $1 < 0 then 0 else $1 end
    left:
      usage: left(text, count)
      about: The first characters.
      example: ["left('abc', 2)", ab]
      forms: {"text, integer": "= slice($1, 1, not_negative($2))"}
    right:
      usage: right(text, count)
      about: The last characters.
      example: ["right('abc', 5)", abc]
      forms:
        text, integer: = slice($1, not_negative(length($1) - $2) + 1)
    instr:
      usage: instr(text, part [, start [, occurrence]])
      also: strpos
      about: Where the part is, from 1; 0 if nowhere. A negative `start` searches backwards.
      example: ["instr('a.b.c', '.', -1)", 4]
      forms:
        text, text: integer
        text, text, integer: = instr($1, $2, $3, 1)
        text, text, integer, integer: integer
    position:
      usage: position(part in text)
      about: The same, in standard SQL's words.
      example: [position('b' in 'aBb'), 3]
      forms: {"text, text": "= instr($2, $1)"}
    replace:
      usage: replace(text, part [, replacement])
      about: Replaces each occurrence; without a replacement, or with NULL, removes it.
      example: ["replace('a-b-c', '-')", abc]
      forms:
        text, literal, literal: = replace_all($1, $2, $3)
        text, text: = replace($1, $2, '')
        text, text, text: = replace_all($1, coalesce($2, ''), coalesce($3, ''))
    replace_all: {forms: {"text, text, text": text}}
    translate:
      usage: translate(text, from, to)
      about: Replaces characters by those at the same place in `to`; removes those that have none.
      example: ["translate('a-b.c', '-.', '_')", a_bc]
      forms: {"text, text, text": first}
    trim:
      usage: trim(text [, characters]), trim([leading | trailing | both] characters from text)
      also: btrim
      about: Removes spaces, or any of the characters, from both ends.
      example: [trim(leading '0' from '00700'), 700]
      forms:
        text: = trim_one($1, ' ')
        text, character: = trim_one($1, $2)
        text, text: first
    ltrim:
      usage: ltrim(text [, characters])
      about: The same at the start.
      example: ["ltrim('xyxa', 'xy')", a]
      forms:
        text: = ltrim_one($1, ' ')
        text, character: = ltrim_one($1, $2)
        text, text: first
    rtrim:
      usage: rtrim(text [, characters])
      about: The same at the end.
      example: ["rtrim('a  ') || '.'", a.]
      forms:
        text: = rtrim_one($1, ' ')
        text, character: = rtrim_one($1, $2)
        text, text: first
    trim_one: &two_texts {forms: {"text, text": first}}
    ltrim_one: *two_texts
    rtrim_one: *two_texts
    lpad:
      usage: lpad(text, length [, padding])
      about: Pads at the start, or cuts the end off, to that length.
      example: ["lpad(42, 5, '0')", "00042"]
      forms:
        text, integer: = lpad($1, $2, ' ')
        text, integer, character: = pad_start($1, not_negative($2), $3)
        text, integer, text: = pad_start($1, not_negative($2), nullif($3, ''))
    rpad:
      usage: rpad(text, length [, padding])
      about: The same, padding at the end.
      example: ["rpad('a', 4, 'xy')", axyx]
      forms:
        text, integer: = rpad($1, $2, ' ')
        text, integer, character: = pad_end($1, not_negative($2), $3)
        text, integer, text: = pad_end($1, not_negative($2), nullif($3, ''))
    pad_start: &padding {forms: {"text, whole, text": text}}
    pad_end: *padding
    repeat:
      usage: repeat(text, count)
      about: So many times over.
      example: ["repeat('ab', 2)", abab]
      forms: {"text, integer": text}
    reverse:
      usage: reverse(text)
      about: Its code points backwards.
      example: [reverse('añb'), bña]
      forms: {text: first}
    split_part:
      usage: split_part(text, separator, n)
      about: The nth field, or the empty string.
      example: ["split_part('a,b', ',', 2)", b]
      forms: {"text, text, integer": first}
    ascii:
      usage: ascii(text)
      also: unicode
      about: The first code point; NULL for the empty string.
      example: [ascii('é'), 233]
      forms: {text: integer}
    chr:
      usage: chr(number)
      about: The character with that code point.
      example: [chr(8364), €]
      forms:
        integer: = case when $1 between 1 and 1114111 then character_of($1) when raise('chr needs a code point', $1) then null end
    character_of: {forms: {whole: text}}
    md5:
      usage: md5(text)
      about: The digest of its UTF-8 bytes, in hexadecimal digits.
      example: [md5('é'), 66ddcd97cfdeabb2f6fb8a999b4bc76f]
      forms: {text: varchar(32)}
    sha256:
      usage: sha256(text)
      about: The same by SHA-256.
      example: ["left(sha256('abc'), 8)", ba7816bf]
      forms: {text: varchar(64)}
    regexp_like:
      usage: regexp_like(text, pattern [, 'i'])
      about: True if the pattern, in RE2's syntax, is found anywhere; `i` ignores case.
      example: ["regexp_like('Ab1', '^a[b-z]\\d$', 'i')", "true"]
      traits: [condition, fails]
      forms:
        text, text: boolean
        text, text, 'c': = regexp_like($1, $2)
        text, text, 'i': = regexp_like($1, '(?i)' || $2)
    regexp_replace:
      usage: regexp_replace(text, pattern [, replacement])
      about: Replaces every match; `\1` in the replacement is the first group.
      example: ["regexp_replace('a1b22', '(\\d+)', '<\\1>')", a<1>b<22>]
      traits: fails
      forms:
        text, text: = regexp_replace($1, $2, '')
        text, text, text: text
        text, text, text, 'g': = regexp_replace($1, $2, $3)
    regexp_substr:
      usage: regexp_substr(text, pattern [, start [, occurrence]])
      about: The text of a match; NULL if there is none.
      example: ["regexp_substr('a,b,c', '[^,]+', 1, 2)", b]
      forms:
        text, text: = regexp_match($1, $2, 1)
        text, text, integer: = regexp_match(substr($1, $3), $2, 1)
        text, text, integer, integer: = regexp_match(substr($1, $3), $2, $4)
    regexp_match: {traits: fails, forms: {"text, text, whole": text}}
    regexp_count:
      usage: regexp_count(text, pattern)
      about: How many matches there are.
      example: ["regexp_count('a1b22', '\\d+')", 2]
      traits: fails
      forms: {"text, text": integer}

  Dates:
    sysdate:
      usage: sysdate
      also: localtimestamp
      about: The time in UTC at which the step began, as a timestamp; the same for all rows and servers.
      example: [sysdate > date '2020-01-01', "true"]
      forms: {nothing: clock}
    current_timestamp:
      usage: current_timestamp
      also: [systimestamp, now]
      about: The same as a timestamptz.
      example: [current_timestamp = sysdate, "true"]
      forms: {nothing: clock}
    current_date:
      usage: current_date
      about: Its date.
      example: [current_date = trunc(sysdate), "true"]
      forms: {nothing: clock}
    plus_months:
      usage: date + interval 'n' unit, date - interval 'n' unit
      about: From `year` to `second`. A day that the month lacks becomes its last.
      example: [date '2024-01-31' + interval '1' month, 2024-02-29]
      traits: fails
      forms:
        date, integer: first
        moment, integer: first
    plus_seconds:
      forms:
        moment, narrow: = add_microseconds($1, $2 * 1000000)
        moment, float: = add_microseconds($1, cast($2 * 1e6 as bigint))
    add_days:
      traits: fails
      forms: {"dated, whole": first}
    add_microseconds:
      traits: fails
      forms: {"moment, whole": first}
    days_between: {forms: {"date, date": integer}}
    epoch_microseconds: {forms: {moment: bigint}}
    add_months:
      usage: add_months(date, n)
      about: The same, but the last day of a month stays the last.
      example: ["add_months(date '2024-02-29', 1)", 2024-03-31]
      forms:
        dated, integer: = case when is_month_end($1) then last_day(plus_months($1, $2)) else plus_months($1, $2) end
    is_month_end: {forms: {dated: = date_of($1) = month_end(date_of($1))}}
    last_day:
      usage: last_day(date)
      about: The last day of its month, at the same time of day.
      example: [last_day(date '2024-02-10'), 2024-02-29]
      forms:
        date: = month_end($1)
        moment: = $1 + (month_end(date_of($1)) - date_of($1))
    next_day:
      usage: next_day(date, weekday)
      about: The first such day after it.
      example: ["next_day(date '2024-01-01', 'MON')", 2024-01-08]
      forms:
        dated, 'mon|monday': = $1 + (7 - mod(iso_weekday($1) + 6, 7))
        dated, 'tue|tuesday': = $1 + (7 - mod(iso_weekday($1) + 5, 7))
        dated, 'wed|wednesday': = $1 + (7 - mod(iso_weekday($1) + 4, 7))
        dated, 'thu|thursday': = $1 + (7 - mod(iso_weekday($1) + 3, 7))
        dated, 'fri|friday': = $1 + (7 - mod(iso_weekday($1) + 2, 7))
        dated, 'sat|saturday': = $1 + (7 - mod(iso_weekday($1) + 1, 7))
        dated, 'sun|sunday': = $1 + (7 - mod(iso_weekday($1), 7))
    months_between:
      usage: months_between(later, earlier)
      about: Whole where the days of the month agree or both are its last; else with the rest in months of 31 days.
      example: ["months_between(date '2024-03-31', date '2024-02-29')", 1]
      forms:
        dated, dated: >-
          = (year($1) - year($2)) * 12 + month($1) - month($2) +
          case when day($1) = day($2) or is_month_end($1) and is_month_end($2) then 0
          else (($1 - month_start(date_of($1))) - ($2 - month_start(date_of($2)))) / 31 end
    date_trunc:
      usage: date_trunc(unit, date)
      about: Back to the start of the `year`, `quarter`, `month`, `week`, `day`, `hour`, `minute` or `second`.
      example: ["date_trunc('week', date '2024-01-07')", 2024-01-01]
      forms:
        "'year', dated": = trunc($2, 'yyyy')
        "'quarter', dated": = trunc($2, 'q')
        "'month', dated": = trunc($2, 'mm')
        "'week', dated": = trunc($2, 'iw')
        "'day', dated": = trunc($2)
        "'hour', moment": = hour_start($2)
        "'minute', moment": = minute_start($2)
        "'second', moment": = second_start($2)
    extract:
      usage: extract(field from date)
      also: date_part
      about: >-
        `year`, `quarter`, `month`, `week` and `isoyear` (ISO), `day`, `doy`, `dow` (Sunday is 0), `isodow`, `hour`,
        `minute`, `second` (with its fraction) or `epoch`.
      example: [extract(week from date '2021-01-03'), 53]
      forms:
        "'year', any": = year($2)
        "'quarter', any": = quarter($2)
        "'month', any": = month($2)
        "'week', dated": = iso_week(date_of($2))
        "'isoyear', dated": = iso_year(date_of($2))
        "'day', any": = day($2)
        "'doy', dated": = day_of_year($2)
        "'dow', dated": = cast(mod(iso_weekday($2), 7) as integer)
        "'isodow', dated": = iso_weekday($2)
        "'hour', any": = hour($2)
        "'minute', any": = minute($2)
        "'second', any": = cast((second($2) * 1000000 + microsecond($2)) / 1e6 as decimal(8,6))
        "'epoch', moment": = epoch_microseconds($2) / 1e6
    year:
      usage: year(date), quarter(date), month(date), day(date)
      about: That part, as an integer.
      example: [quarter(date '2024-05-17'), 2]
      forms: &of_date {dated: integer}
    quarter: {usage: quarter(date), forms: *of_date}
    month: {usage: month(date), forms: *of_date}
    day: {usage: day(date), forms: *of_date}
    hour:
      usage: hour(time), minute(time), second(time)
      about: That part of a time or a timestamp, as an integer.
      example: ["second(timestamp '2024-05-17 10:20:30.9')", 30]
      forms: &of_time {time: integer, moment: integer}
    minute: {usage: minute(time), forms: *of_time}
    second: {usage: second(time), forms: *of_time}
    microsecond: {forms: *of_time}
    day_of_year: {forms: *of_date}
    iso_weekday: {forms: *of_date}
    iso_week: {forms: *of_date}
    iso_year: {forms: *of_date}
    date_of:
      forms:
        date: = $1
        dated: date
    time_of: {forms: {moment: time}}
    year_start: &of_day {forms: {date: date}}
    quarter_start: *of_day
    month_start: *of_day
    month_end: *of_day
    hour_start: &of_moment {forms: {moment: first}}
    minute_start: *of_moment
    second_start: *of_moment
    retyped: {forms: {"any, any": retyped}}

  Conversions:
    cast:
      usage: cast(value as type), value::type
      about: Rounds numbers and takes a timestamp's date or time. Any other value that does not fit is an error.
      example: [cast(2.5 as integer), 3]
      forms: {}
    to_char:
      usage: to_char(value [, mask])
      about: A date or a number as text, by its mask; without one, any value in its canonical form.
      example: ["to_char(date '2024-02-29', 'Dy DD Mon') || to_char(-1234.5, '99,990.00')", "Thu 29 Feb -1,234.50"]
      forms:
        text: = $1
        moment, text: = date_text($1, $2)
        exact, text: = number_text(cast($1 as text), $2)
        float, text: = number_text(cast($1 as text), $2)
    date_text: {forms: {"moment, text": date text}}
    number_text: {forms: {"text, text": number text}}
    to_date:
      usage: to_date(text [, mask])
      about: A date, or a timestamp if the mask has a time. Text that the mask does not describe is an error.
      example: ["to_date('29/2/2024', 'DD/MM/YYYY')", 2024-02-29]
      traits: fails
      forms:
        dated: = date_of($1)
        text: = cast($1 as date)
        dated, text: = $1
        text, text: text date
    to_timestamp:
      usage: to_timestamp(text [, mask])
      about: The same, and always a timestamp.
      example: ["to_timestamp('2024-02-29 01:02:03.50 PM', 'YYYY-MM-DD HH:MI:SS.FF AM')", "2024-02-29 13:02:03.5"]
      forms:
        moment: = $1
        text, text: = cast(to_date($1, $2) as timestamp)
    to_number:
      usage: to_number(text [, mask])
      about: A decimal with the mask's digits, or an unbounded one; of a date's `to_char`, an integer.
      example: ["to_number('$1,234.5', '$9,999.99')", "1234.50"]
      traits: fails
      forms:
        exact: = $1
        float: = $1
        text: number
        text, text: text number
    digits_value: {forms: {text: bigint}}

  Aggregates:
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

  Windows:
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

# Engines' own aggregate functions, which pass through but must not be taken for something to group by.
native_aggregates: [
  any_value, approx_count_distinct, arg_max, arg_min, array_agg, bit_and, bit_or, bit_xor, bool_and, bool_or, corr,
  count_if, covar_pop, covar_samp, every, first, group_concat, json_agg, json_arrayagg, json_group_array,
  json_group_object, json_object_agg, json_objectagg, jsonb_agg, jsonb_object_agg, last, list, max_by, min_by, mode,
  percentile_cont, percentile_disc, product, quantile_cont, quantile_disc, regr_intercept, regr_slope, std, total]
