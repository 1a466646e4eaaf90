components:
  o: {source: files.orders}
  c: {source: dw.customer}
  as_they_were:
    lookup: [o, c]
    condition: o.customer_id = c.customer_id and o.ordered_on >= c.valid_from and o.ordered_on < c.valid_to
  out: {target: dw.sale, from: as_they_were, integration: incremental, max_errors: 10}
