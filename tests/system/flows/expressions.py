"""Random expressions: the text for a mapping, and a function of a row that gives the value, with None for NULL."""

import operator
from collections import namedtuple
from datetime import date, timedelta
from decimal import Decimal

Term = namedtuple("Term", "text kind value")

VALUES = {
    "int": [0, 1, 1, 2, 2, 3, -4],
    "text": ["a", "A", "a ", "b", "B", "", "ab", "é", "O'x"],
    "decimal": [Decimal(text) for text in ("0.00", "0.10", "0.20", "0.30", "-1.25", "2.00", "19.90")],
    "date": [date(2024, 2, 28), date(2024, 2, 29), date(2024, 3, 1), date(1999, 12, 31)],
}
COMPARISONS = {"=": operator.eq, "<>": operator.ne, "<": operator.lt, "<=": operator.le, ">": operator.gt,
               ">=": operator.ge}


def literal_text(value):
    if value is None:
        return "null"
    if isinstance(value, str):
        return "'" + value.replace("'", "''") + "'"
    return f"date '{value}'" if isinstance(value, date) else f"({value})"


def strict(text, kind, function, *terms):
    """A call that is NULL where any argument is."""
    def value(row):
        values = [term.value(row) for term in terms]
        return None if None in values else function(*values)
    return Term(text.format(*(term.text for term in terms)), kind, value)


def lenient(text, kind, function, *terms):
    return Term(text.format(*(term.text for term in terms)), kind,
                lambda row: function(*(term.value(row) for term in terms)))


def both(*values):
    return False if False in values else None if None in values else True


def either(*values):
    return True if True in values else None if None in values else False


def compared(sign, left, right):
    return strict(f"({{}} {sign} {{}})", "bool", COMPARISONS[sign], left, right)


def constant(value, kind):
    return Term(literal_text(value), kind, lambda row: value)


class Terms:
    """Draws expressions over `columns`, a dictionary from each name to its kind."""

    def __init__(self, random, columns):
        self.random, self.columns = random, columns

    def kind(self):
        return self.random.choice(list(self.columns.values()))

    def named(self, name):
        return Term(name, self.columns[name], lambda row: row[name])

    def literal(self, kind):
        return constant(self.random.choice(VALUES[kind]), kind)

    def column(self, kind):
        names = [name for name, own in self.columns.items() if own == kind]
        return self.named(self.random.choice(names)) if names else self.literal(kind)

    def value(self, kind=None, depth=2):
        kind = kind or self.kind()
        if depth == 0 or self.random.random() < 0.45:
            return self.column(kind) if self.random.random() < 0.9 else self.literal(kind)

        def part(of=kind):
            return self.value(of, depth - 1)

        choices = [
            lambda: lenient("coalesce({}, {})", kind, lambda a, b: b if a is None else a, part(), part()),
            lambda: lenient("case when {} then {} else {} end", kind, lambda test, a, b: a if test else b,
                            self.condition(depth - 1), part(), part()),
        ]
        return self.random.choice(choices + getattr(self, f"_{kind}_calls")(part))()

    def _int_calls(self, part):
        return [lambda: strict("({} + {})", "int", operator.add, part(), part()),
                lambda: strict("({} - {})", "int", operator.sub, part(), part()),
                lambda: strict("length({})", "int", len, part("text")),
                lambda: strict("abs({})", "int", abs, part())]

    def _text_calls(self, part):
        return [lambda: strict("upper({})", "text", str.upper, part()),
                lambda: strict("({} || {})", "text", operator.add, part(), part()),
                lambda: strict("substr({}, 1, 1)", "text", lambda text: text[:1], part())]

    def _decimal_calls(self, part):
        return [lambda: strict("({} + {})", "decimal", operator.add, part(), part()),
                lambda: strict("({} * {})", "decimal", operator.mul, part(), self.literal("int"))]

    def _date_calls(self, part):
        return [lambda: strict("({} + {})", "date", lambda day, n: day + timedelta(n), part(), self.literal("int"))]

    def condition(self, depth=2):
        kind, chance = self.kind(), self.random.random()
        if depth and chance < 0.25:
            word, function = self.random.choice([("and", both), ("or", either), ("or", either)])
            parts = self.condition(depth - 1), self.condition(depth - 1)
            return lenient(f"({{}} {word} {{}})", "bool", function, *parts)
        if depth and chance < 0.32:
            return strict("(not {})", "bool", operator.not_, self.condition(depth - 1))
        if chance < 0.45:
            word = self.random.choice(["is null", "is not null", "is not null"])
            return lenient(f"({{}} {word})", "bool", lambda a: (a is None) == (word == "is null"), self.column(kind))
        if chance < 0.55:
            return strict("({} in ({}, {}))", "bool", lambda a, *items: a in items, self.column(kind),
                          self.literal(kind), self.literal(kind))
        other = self.literal(kind) if self.random.random() < 0.6 else self.value(kind, 0)
        return compared(self.random.choice(list(COMPARISONS)), self.value(kind, max(depth - 1, 0)), other)

    def total_order(self):
        """ORDER BY over all columns, so that rows which tie are equal: a list of (name, descending)."""
        names = self.random.sample(list(self.columns), len(self.columns))
        return [(name, self.random.random() < 0.4) for name in names]


def order_text(order):
    return ", ".join(f"{name} desc" if descending else name for name, descending in order)


def in_order(rows, order, nulls_lose=False):
    """NULL is the highest value or, with `nulls_lose`, always last."""
    for name, descending in reversed(order):
        nulls = [row for row in rows if row[name] is None]
        others = sorted((row for row in rows if row[name] is not None), key=lambda row: row[name], reverse=descending)
        rows = nulls + others if descending and not nulls_lose else others + nulls
    return rows
