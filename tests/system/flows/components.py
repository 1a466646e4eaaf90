"""Random components. Each method adds one to the mapping, and returns its rows as plain Python computes them."""

from collections import Counter, namedtuple
from fractions import Fraction

from .expressions import (COMPARISONS, VALUES, Terms, both, compared, constant, either, in_order, lenient, order_text,
                          strict)

Stream = namedtuple("Stream", "name columns rows")
AGGREGATES = {"min": min, "max": max, "sum": sum, "count": len}
SELECTORS = ("filter", "expression", "join", "lookup", "deduplicate", "split")
MOST_ROWS = 150


def aggregated(function, values):
    values = [value for value in values if value is not None]
    return AGGREGATES[function](values) if values or function == "count" else None


def grouped(rows, terms):
    groups = {}
    for row in rows:
        groups.setdefault(tuple(term.value(row) for term in terms), []).append(row)
    return groups


def without(stream, qualifiers):
    columns = {name: kind for name, kind in stream.columns.items() if name.split(".")[0] not in qualifiers}
    return Stream(stream.name, columns, [{name: row[name] for name in columns} for row in stream.rows])


def set_operation(operator, left, right):
    if not operator.endswith(" all"):
        left, right = Counter(set(left)), Counter(set(right))
    result = {"union": left + right, "intersect": left & right, "except": left - right}[operator.split()[0]]
    return result if operator.endswith(" all") else Counter(set(result))


class Flow:
    """`tables` maps a name to its columns and rows; each is on every schema of `schemas`."""

    def __init__(self, random, tables, schemas):
        self.random, self.tables, self.schemas = random, tables, schemas
        self.components, self.streams = {}, []

    def next_name(self):
        return f"c{len(self.components)}"

    def add(self, component):
        name = self.next_name()
        if self.random.random() < 0.25 and "source" not in component:
            component["execute_on"] = self.random.choice(["source", "staging", "target"])
        self.components[name] = component
        return name

    def terms(self, *streams):
        return Terms(self.random, {name: kind for stream in streams for name, kind in stream.columns.items()})

    def projector(self, component, kinds, rows):
        """For a component whose attributes are a0, a1 and so on."""
        name = self.add(component)
        names = [f"{name}.a{i}" for i in range(len(kinds))]
        return Stream(name, dict(zip(names, kinds)), [dict(zip(names, row)) for row in rows])

    def other(self):
        return self.random.choice(self.streams) if self.random.random() < 0.45 else self.grow(self.random.randrange(2))

    def grow(self, steps):
        steps_of = [self.filter, self.filter, self.divide, self.expression, self.window, self.join, self.join,
                    self.lookup, self.lookup, self.aggregate, self.distinct, self.set, self.deduplicate, self.split,
                    self.subquery_filter, self.pivot, self.unpivot]
        stream = self.source()
        for _ in range(steps):
            self.streams.append(stream)
            step = self.random.choice(steps_of)(stream)
            if step and len(step.rows) <= MOST_ROWS and (step.rows or self.random.random() < 0.2):
                stream = step
        return stream

    def source(self):
        table = self.random.choice(list(self.tables))
        name = self.add({"source": f"{self.random.choice(self.schemas)}.{table}"})
        columns, rows = self.tables[table]
        return Stream(name, {f"{name}.{column}": kind for column, kind in columns.items()},
                      [{f"{name}.{column}": value for column, value in zip(columns, row)} for row in rows])

    def keep(self, stream, condition):
        name = self.add({"filter": stream.name, "condition": condition.text})
        return Stream(name, stream.columns, [row for row in stream.rows if condition.value(row)])

    def filter(self, stream):
        return self.keep(stream, self.terms(stream).condition())

    def divide(self, stream):
        """A division that only the filter before it makes safe."""
        divisor = self.terms(stream).column("int")
        if divisor.text not in stream.columns:
            return None
        stream = self.keep(stream, compared("<>", divisor, constant(0, "int")))
        return self.keep(stream, strict("5 / {} > 2", "bool", lambda n: Fraction(5, n) > 2, divisor))

    def extend(self, stream, text, kind, values):
        name = self.add({"expression": stream.name, "attributes": {"x": text}})
        return Stream(name, stream.columns | {f"{name}.x": kind},
                      [row | {f"{name}.x": value} for row, value in zip(stream.rows, values)])

    def expression(self, stream):
        term = self.terms(stream).value()
        return self.extend(stream, term.text, term.kind, map(term.value, stream.rows))

    def aggregate_call(self, terms):
        value = terms.value(depth=1)
        function = self.random.choice(["min", "max", "count"] + ["sum"] * (value.kind in ("int", "decimal")))
        return function, value, "int" if function == "count" else value.kind

    def window(self, stream):
        terms = self.terms(stream)
        key, (function, value, kind) = terms.value(depth=1), self.aggregate_call(terms)
        groups = grouped(stream.rows, [key])
        values = [aggregated(function, map(value.value, groups[(key.value(row),)])) for row in stream.rows]
        return self.extend(stream, f"{function}({value.text}) over (partition by {key.text})", kind, values)

    def link(self, left, right):
        """A condition between two streams; mostly with an equality."""
        kind = self.random.choice(["int", "int", "text", "decimal"])
        sign = self.random.choice(["="] * 5 + ["<", ">="])
        depth = int(self.random.random() < 0.25)
        condition = compared(sign, self.terms(left).value(kind, depth), self.terms(right).value(kind, depth))
        if self.random.random() < 0.4:
            more = self.terms(*self.random.choice([(left,), (right,), (left, right)])).condition(1)
            condition = lenient("{} and {}", "bool", both, condition, more)
        return condition

    def in_sight(self, name):
        """The components whose attributes this one shows."""
        name = name.split(".")[0]
        kind, inputs = next(iter(self.components[name].items()))
        inputs = [] if kind not in SELECTORS else inputs if isinstance(inputs, list) else [inputs]
        return {name}.union(*map(self.in_sight, inputs))

    def pair(self, stream):
        """Names that would reach a join by both sides are ambiguous, and so are left out."""
        other = self.other()
        shared = self.in_sight(stream.name) & self.in_sight(other.name)
        left, right = without(stream, shared), without(other, shared)
        return (left, right, self.link(left, right)) if left.columns and right.columns else None

    def join(self, stream):
        if not (pair := self.pair(stream)):
            return None
        left, right, condition = pair
        how = self.random.choice(["inner", "inner", "left", "left", "right", "full"])
        rows = [a | b for a in left.rows for b in right.rows if condition.value(a | b)]
        for kept, other, applies in ((left, right, how in ("left", "full")), (right, left, how in ("right", "full"))):
            rows += [a | dict.fromkeys(other.columns) for a in kept.rows
                     if applies and not any(condition.value(a | b) for b in other.rows)]
        name = self.add({"join": [left.name, right.name], "type": how, "condition": condition.text})
        return Stream(name, left.columns | right.columns, rows)

    def lookup(self, stream):
        if not (pair := self.pair(stream)):
            return None
        left, right, condition = pair
        matches = [[b for b in right.rows if condition.value(a | b)] for a in left.rows]
        single = all(len(found) < 2 for found in matches)
        multiple = self.random.choice(["all", "first", "last", "nth"] + ["error"] * 4 * single)
        component = {"lookup": [left.name, right.name], "condition": condition.text, "multiple": multiple}
        if multiple in ("first", "last", "nth"):
            order, skipped = self.terms(right).total_order(), int(multiple == "nth")
            component |= {"order_by": order_text(order)} | ({"nth": 2} if skipped else {})
            order = [(name, descending != (multiple == "last")) for name, descending in order]
            matches = [in_order(found, order, nulls_lose=True)[skipped:skipped + 1] for found in matches]
        component["nested_select"] = multiple != "all" and self.random.random() < 0.25
        absent = [dict.fromkeys(right.columns)]
        if self.random.random() < 0.3:
            component["no_match"], absent = "drop", []
        elif self.random.random() < 0.6:
            name = self.random.choice(list(right.columns))
            default = self.terms(right).literal(right.columns[name])
            component["defaults"], absent[0][name] = {name: default.text}, default.value({})
        rows = [a | b for a, found in zip(left.rows, matches) for b in found or absent]
        return Stream(self.add(component), left.columns | right.columns, rows)

    def subquery_filter(self, stream):
        if not (pair := self.pair(stream)):
            return None
        left, right, condition = pair
        role = self.random.choice(["exists", "not exists", "in", "not in", *COMPARISONS])
        component = {"subquery_filter": [left.name, right.name], "role": role,
                     "attributes": {f"a{i}": name for i, name in enumerate(left.columns)}}
        if "exists" in role or self.random.random() < 0.6:
            component["condition"] = condition.text
        else:
            condition = constant(True, "bool")
        test, combine = constant(role == "exists", "bool"), either if role in ("exists", "in") else both
        if "exists" not in role:
            own = self.terms(left).value(depth=1)
            other = self.terms(right).value(own.kind, 1)
            component["compare"] = [own.text, other.text]
            test = compared({"in": "=", "not in": "<>"}.get(role, role), own, other)
        if role in COMPARISONS:
            component["group"], combine = self.random.choice([("any", either), ("all", both)])
        rows = [[a[name] for name in left.columns] for a in left.rows
                if combine(*(test.value(a | b) for b in right.rows if condition.value(a | b)))]
        return self.projector(component, list(left.columns.values()), rows)

    def keys(self, terms, least):
        drawn = [terms.value(depth=1) for _ in range(self.random.randint(least, 2))]
        return [key for key in drawn if any(name in key.text for name in terms.columns)]

    def aggregate(self, stream):
        terms = self.terms(stream)
        keys, calls = self.keys(terms, 0), [self.aggregate_call(terms) for _ in range(2)]
        texts = [key.text for key in keys] + [f"{function}({value.text})" for function, value, _ in calls]
        component = {"aggregate": stream.name, "attributes": {f"a{i}": text for i, text in enumerate(texts)}}
        least = self.random.choice([0, 0, 2])
        if least:
            component["having"] = f"count(*) >= {least}"
        groups = grouped(stream.rows, keys) if keys else {(): stream.rows}
        rows = [[*key, *(aggregated(function, map(value.value, members)) for function, value, _ in calls)]
                for key, members in groups.items() if len(members) >= least]
        return self.projector(component, [key.kind for key in keys] + [kind for _, _, kind in calls], rows)

    def distinct(self, stream):
        keys = [self.terms(stream).value(depth=1) for _ in range(self.random.randint(1, 3))]
        component = {"distinct": stream.name, "attributes": {f"a{i}": key.text for i, key in enumerate(keys)}}
        return self.projector(component, [key.kind for key in keys], grouped(stream.rows, keys))

    def set(self, stream):
        inputs = [stream] + [self.other() for _ in range(self.random.randint(1, 2))]
        kinds = [self.random.choice(list(VALUES)) for _ in range(self.random.randint(1, 2))]
        terms = [[self.terms(one).value(kind, 1) for kind in kinds] for one in inputs]
        bags = [Counter(tuple(term.value(row) for term in own) for row in one.rows) for one, own in zip(inputs, terms)]
        operators = [self.random.choice(["union", "union", "intersect", "except"]) + self.random.choice(["", " all"])
                     for _ in inputs[1:]]
        result = bags[0]
        for operator, bag in zip(operators, bags[1:]):
            result = set_operation(operator, result, bag)
        component = {"set": [one.name for one in inputs], "operator": operators,
                     "attributes": {f"a{i}": [own[i].text for own in terms] for i in range(len(kinds))}}
        return self.projector(component, kinds, result.elements())

    def deduplicate(self, stream):
        terms = self.terms(stream)
        key, order = terms.value(depth=1), terms.total_order()
        name = self.add({"deduplicate": stream.name, "key": [key.text], "order_by": order_text(order)})
        return Stream(name, stream.columns, [in_order(rows, order)[0] for rows in grouped(stream.rows, [key]).values()])

    def split(self, stream):
        first, second = self.terms(stream).condition(), self.terms(stream).condition()
        name = self.add({"split": stream.name, "branches": {"a": first.text, "b": second.text, "rest": "remainder"}})
        tests = {"a": first.value, "b": second.value, "rest": lambda row: not (first.value(row) or second.value(row))}
        branches = [Stream(f"{name}.{branch}", stream.columns, list(filter(test, stream.rows)))
                    for branch, test in tests.items()]
        self.streams += branches
        return self.random.choice(branches)

    def pivot(self, stream):
        terms = self.terms(stream)
        key, locator, (function, value, kind) = terms.value(depth=0), terms.column("text"), self.aggregate_call(terms)
        attributes = {"a0": key.text} | {f"a{i + 1}": {"expression": value.text, "matching_row": matching}
                                         for i, matching in enumerate("aA")}
        rows = [[*group, *(aggregated(function, [value.value(row) for row in members if locator.value(row) == matching])
                           for matching in "aA")] for group, members in grouped(stream.rows, [key]).items()]
        component = {"pivot": stream.name, "row_locator": locator.text, "function": function, "attributes": attributes}
        return self.projector(component, [key.kind, kind, kind], rows)

    def unpivot(self, stream):
        terms = self.terms(stream)
        carried, kind, nulls = terms.value(depth=0), terms.kind(), self.random.random() < 0.5
        values = {locator: terms.value(kind, 1) for locator in ("a", "A", "b")}
        component = {"unpivot": stream.name, "row_locator": "a1", "attributes": {"a0": carried.text},
                     "rows": {locator: {"a2": value.text} for locator, value in values.items()}, "include_nulls": nulls}
        rows = [[carried.value(row), locator, value.value(row)] for row in stream.rows
                for locator, value in values.items() if nulls or value.value(row) is not None]
        return self.projector(component, [carried.kind, "text", kind], rows)
