components:
  sales:
    dataset: {s: dw.sale, c: dw.customer}
    joins:
      - condition: s.customer_key = c.customer_key
  totals:
    aggregate: sales
    attributes:
      city: c.city
      orders: count(*)
      revenue: sum(s.amount)
  out: {target: dw.revenue_by_city, from: totals, integration: replace}
