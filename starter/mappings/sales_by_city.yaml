description: Joins a file to a table, and sums it up. Weir creates the target.
components:
  o: {source: files.orders}
  c: {source: dw.customer}
  sales:
    join: [o, c]
    condition: o.customer_id = c.customer_id
  totals:
    aggregate: sales
    attributes:
      city: c.city
      orders: count(*)
      revenue: sum(o.amount)
  out: {target: dw.sales_by_city, from: totals, integration: replace}
