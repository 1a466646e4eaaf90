components:
  o: {source: dw.staged_order}
  c: {source: dw.customer}
  new: {filter: o, condition: "o.order_id > :last_order"}
  as_they_were:
    lookup: [new, c]
    condition: o.customer_id = c.customer_id and o.ordered_on >= c.valid_from and o.ordered_on < c.valid_to
  out: {target: dw.sale, from: as_they_were, integration: append, max_errors: 10}
