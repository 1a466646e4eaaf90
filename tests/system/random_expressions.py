"""Awkward values, and random expressions over them."""

COLUMNS = {
    "i": ("integer", [0, 1, -1, 2, 7, -13, 100, 2147483647, -2147483648]),
    "k": ("smallint", [0, 1, 2, 3, -1, -2, 5, 12, -40]),
    "big": ("bigint", [0, 3, -7, 1000, 4294967296, 123456789012345, -9007199254740993]),
    "price": ("decimal(10,2)", ["0", "0.01", "-0.5", "1.5", "2.5", "2.01", "19.9", "-1234.56", "99999999.99"]),
    "rate": ("decimal(5,5)", ["0", "0.1", "0.3", "0.12345", "-0.99999", "0.5"]),
    "wide": ("decimal(24,6)", ["0", "1.5", "-0.000001", "2.675", "123456789012345678.123456", "10"]),
    "free": ("decimal", ["0", "1.50", "1.5", "-2", "10", "9", "0.333", "123456789012345678901234567890.0000000001"]),
    "x": ("double", ["0", "0.1", "0.5", "-2.5", "1.005", "2.675", "1e-05", "123456.789", "-1e+15", "3"]),
    "r": ("real", ["0", "0.1", "-2.5", "1000000", "3"]),
    "s": ("text", [
        "", " ", "a", "A", "a ", "b", "Größe", "éÉ", "it's", "a\\b", "50%", "a_b", "😀 x", " jean-luc ", "[a]*?"]),
    "v": ("varchar(8)", ["", "a", "B", "ab", "%", "_", "a%", "\\", " ", "é", "0"]),
    "digits": ("text", ["0", "7", " 42 ", "-3", "1.50", "007", "1e2"]),
    "written": ("text", ["29/02/2024", "1/3/1999", "31/12/2000"]),
    "d": ("date", [
        "2024-02-29", "2023-01-31", "2021-01-03", "2020-12-31", "1969-12-31", "2024-12-30", "1582-10-10",
        "0999-04-30"]),
    "ts": ("timestamp", [
        "2024-02-29 00:00:00", "2023-12-31 23:59:59.999999", "1969-07-20 12:00:00.5", "2024-03-31 13:05:09"]),
    "tz": ("timestamptz", ["2024-02-29 00:00:00+00", "2024-03-31 01:30:00.25+00", "1960-01-01 23:00:00+00"]),
    "clock": ("time", ["00:00:00", "09:05:01.5", "23:59:59.999999"]),
    "flag": ("boolean", ["true", "false"]),
    "id": ("uuid", ["0f8fad5b-d9cb-469f-a165-70867728950e", "f0000000-0000-0000-0000-000000000001"]),
}

LEAVES = {
    "count": ["k", "0", "1", "2", "3", "-1", "-3"],
    "exact": ["i", "k", "big", "price", "rate", "wide", "free", "0", "1", "-7", "2.50", "0.1", "100"],
    "float": ["x", "r", "1.5e0", "cast(price as double)"],
    "text": ["s", "v", "digits", "'a'", "''", "'A'", "' '", "'é'", "'%'", "'a\\'"],
    "dated": ["d", "ts", "tz", "date '2024-01-31'", "timestamp '2000-02-29 06:00:00'"],
    "test": ["flag", "true", "null"],
}
# Each {kind} is another expression of that kind.
FORMS = {
    "count": [
        "length({text})", "instr({text}, {text})", "instr({text}, {text}, {count})", "sign({number})",
        "mod({count}, 5)", "{count} + {count}", "-({count})", "month({dated})", "extract(dow from {dated})",
        "extract(week from {dated})", "hour({dated})", "minute(clock)", "cast({test} as integer)",
        "coalesce({count}, {count})", "quarter({dated})"],
    "exact": [
        "{count}", "({exact} + {exact})", "({exact} - {exact})", "({exact} * {exact})", "-({exact})", "abs({exact})",
        "mod({exact}, nullif({exact}, 0))", "div({exact}, nullif({exact}, 0))", "round({exact})", "round({exact}, 1)",
        "round({exact}, -1)", "round({exact}, {count})", "trunc({exact}, 1)", "trunc({exact}, -2)", "ceil({exact})",
        "floor({exact})", "cast({number} % 1000 as integer)", "cast({number} % 1000 as decimal(12,2))",
        "cast(price as integer)", "cast({exact} as decimal)", "to_number(digits)", "cast(digits as decimal(6,1))",
        "greatest({exact}, {exact})", "least({exact}, {exact}, {exact})", "nvl({exact}, {exact})",
        "nullif({exact}, {exact})", "case when {test} then {exact} else {exact} end",
        "decode({exact}, 0, {exact}, {exact}, 1, {exact})", "(cast({dated} as date) - d)", "year({dated})",
        "to_number(to_char({dated}, 'YYYYMMDD'))", "extract(second from {dated})", "extract(isoyear from {dated})",
        "extract(doy from {dated})", "ascii({text})", "(free / nullif({exact}, 0))"],
    "float": [
        "({number} / nullif({float}, 0))", "(price / nullif({count}, 0))", "(i / nullif(price, 0))", "(rate / 0.3)",
        "({float} + {number})", "({number} * {float})", "round({float}, 2)", "round({float})",
        "round({float}, {count})", "trunc({float}, 1)", "floor({float})", "ceil({float})", "abs({float})",
        "sqrt(abs({float}))", "mod({float}, 2)", "coalesce({float}, {exact})", "cast({exact} as double)",
        "(ts - {dated})", "months_between({dated}, {dated})", "power({count}, 2)", "round(ln(abs({float}) + 1), 9)",
        "extract(epoch from {dated})"],
    "text": [
        "({text} || {text})", "concat({text}, {exact})", "concat_ws('-', {text}, {text})", "upper({text})",
        "lower({text})", "initcap({text})", "substr({text}, {count})", "substr({text}, {count}, {count})",
        "substr({text}, 2, 1)", "left({text}, {count})", "right({text}, {count})", "replace({text}, {text}, {text})",
        "trim({text})", "ltrim({text}, {text})", "rtrim({text}, 'a')", "lpad({text}, {count}, {text})",
        "rpad({text}, 6)", "translate({text}, {text}, {text})", "reverse({text})", "repeat({text}, {count})",
        "md5({text})", "split_part({text}, {text}, 2)", "greatest({text}, {text})", "nvl2({text}, {text}, {text})",
        "case {text} when {text} then {text} end", "to_char({exact})", "to_char({dated})", "to_char({test})",
        "to_char({float})", "to_char(clock)", "to_char(id)", "to_char({number}, 'FM999,990.09')",
        "to_char({dated}, 'YYYY-MM-DD\"T\"HH24:MI:SS.FF')", "to_char({dated}, 'Dy, FMDD Month FMYY HH AM')",
        "to_char({dated}, 'MONTH DAY Q W WW IW IYYY D DDD')", "chr(200 + {count})"],
    "dated": [
        "({dated} + {count})", "({dated} - {count})", "({dated} + 0.25)", "({dated} - interval '90' minute)",
        "({dated} + interval '1' year)", "add_months({dated}, {count})", "last_day({dated})", "trunc({dated})",
        "trunc({dated}, 'MM')", "trunc({dated}, 'Q')", "trunc({dated}, 'YYYY')", "trunc({dated}, 'IW')",
        "trunc({dated}, 'D')", "trunc({dated}, 'HH')", "date_trunc('second', {dated})", "next_day({dated}, 'friday')",
        "cast({dated} as date)", "cast({dated} as timestamp(0))", "to_date(written, 'DD/MM/YYYY')",
        "to_date(written, 'DD/MM/YYYY HH24:MI')", "round({dated})",
        "to_date(to_char({dated}, 'YYYYMMDDHH24MISS'), 'YYYYMMDDHH24MISS')", "cast(to_char({dated}) as timestamp)",
        "coalesce({dated}, {dated})", "least({dated}, {dated})"],
    "test": [
        "({number} < {number})", "({exact} = {exact})", "({exact} >= {exact})", "({text} = {text})",
        "({text} < {text})", "({dated} <= {dated})", "({dated} = {dated})", "({text} like {text})",
        "({text} like '_!%%' escape '!')", "({text} ilike 'é%')", "({exact} in ({exact}, 1.5, null))",
        "({text} not in ('a', {text}))", "({exact} between {exact} and {exact})", "({text} is distinct from {text})",
        "({exact} is not distinct from {exact})", "({dated} is null)", "({test} and {test})", "({test} or {test})",
        "(not {test})", "({test} is not true)", "(digits = {exact})", "(r = 0.1)", "(clock < '12:00')",
        "(id > '7f000000-0000-0000-0000-000000000000')"],
}
AGGREGATES = [
    "count({any})", "count(distinct {any})", "sum({exact})", "sum(distinct {exact})", "avg({count})", "avg(price)",
    "avg(free)", "min({any})", "max({any})", "max(id)", "min(clock)", "median(price)", "round(stddev(k), 6)",
    "listagg({text}, ',') within group (order by {any} desc, n)", "sum({exact}) filter (where {test})"]
WINDOWS = [
    "row_number() over (partition by {any} order by {any}, n)", "rank() over (order by {any} desc)",
    "dense_rank() over (order by {any} nulls first)", "cume_dist() over (order by {any})",
    "ntile(3) over (order by n)", "lag({any}) over (order by n)", "lead({exact}, 2, 0) over (order by n)",
    "first_value({any}) over (order by {any}, n)", "last_value({text}) ignore nulls over (order by n)",
    "sum({exact}) over (order by n rows 2 preceding)", "sum({exact}) over (partition by {test})",
    "avg(price) over (order by n)", "max({any}) over (order by {any})",
    "lag(price / nullif(rate, 0)) over (order by n)", "lag(floor({float}) / ceil(rate + 7e0)) over (order by n)",
    "count(*) over (order by d range between 400 preceding and current row)", "count(distinct {any}) over ()"]


def random_rows(rng, count):
    """Dictionaries of text, with None for NULL; `n` numbers them."""
    def value(choices):
        return None if rng.random() < 0.1 else str(rng.choice(choices))

    return [{"n": str(n)} | {name: value(choices) for name, (_, choices) in COLUMNS.items()} for n in range(count)]


def fill(rng, form, depth):
    """The form with a random expression in each blank."""
    class Blanks(dict):
        def __missing__(self, kind):
            kind = rng.choice({"number": ["exact", "float"], "any": list(LEAVES)}.get(kind, [kind]))
            if depth == 0 or rng.random() < 0.3:
                return rng.choice(LEAVES[kind])
            return fill(rng, rng.choice(FORMS[kind]), depth - 1)

    return form.format_map(Blanks())
