"""Mappings over the orders table s and four dimensions, each beside the query that an expert would write."""

DIMENSIONS = {
    "customers": "select distinct customer_id, 'Customer ' || customer_id as customer,"
                 " customer_id % 25 as region_id from s",
    "regions": "select distinct customer_id % 25 as region_id, 'Region ' || customer_id % 25 as region from s",
    "clerks": "select distinct clerk, length(clerk) as grade from s",
    "days": "select distinct order_date, cast(extract(year from order_date) as integer) as year from s",
}
STATUSES = ("NEW", "PAID", "SHIPPED", "RETURNED", "CANCELLED")

# For each: the target's columns, the components up to one named `result`, and the query.
COMPONENTS = {
    "lookup": (
        "order_id bigint, amount decimal(12,2), customer text",
        "  result: {lookup: [s, customers], condition: s.customer_id = customers.customer_id}\n",
        "select s.order_id, s.amount, c.customer from s left join customers c on s.customer_id = c.customer_id",
    ),
    "aggregate": (
        "customer_id integer, status text, orders bigint, amount decimal(18,2), latest date",
        "  result:\n    aggregate: s\n    attributes: {customer_id: s.customer_id, status: s.status, orders: count(*),"
        " amount: sum(s.amount), latest: max(s.order_date)}\n",
        "select customer_id, status, count(*), sum(amount), max(order_date) from s group by customer_id, status",
    ),
    "pivot": (
        "customer_id integer, amount decimal(18,2), " + ", ".join(f"{name} decimal(18,2)" for name in STATUSES[1:]),
        "  result:\n    pivot: s\n    row_locator: s.status\n    function: sum\n    attributes:\n"
        "      customer_id: s.customer_id\n"
        + "".join(f"      {column}: {{expression: s.amount, matching_row: {name}}}\n"
                  for column, name in zip(("amount", *STATUSES[1:]), STATUSES)),
        "select customer_id, " + ", ".join(f"sum(amount) filter (where status = '{name}')" for name in STATUSES)
        + " from s group by customer_id",
    ),
    "five_way_join": (
        "order_id bigint, amount decimal(12,2), customer text, region text, grade integer, year integer",
        "  result:\n    join: [s, customers, regions, clerks, days]\n"
        "    condition: s.customer_id = customers.customer_id and customers.region_id = regions.region_id\n"
        "      and s.clerk = clerks.clerk and s.order_date = days.order_date\n",
        "select order_id, amount, customer, region, grade, year from s join customers using (customer_id)"
        " join regions using (region_id) join clerks using (clerk) join days using (order_date)",
    ),
}


def mapping(components: str) -> str:
    target = "  out: {target: dw.t, from: result, integration: append, on_new_column: ignore}\n"
    used = [name for name in ("s", *DIMENSIONS) if f"{name}." in components]
    sources = "".join(f"  {name}: {{source: dw.{name}}}\n" for name in used)
    return f"components:\n{sources}{components}{target}"
