components:
  c: {source: dw.staged_customer}
  out: {target: dw.customer, from: c, integration: scd2, options: {EFFECTIVE_AT: ":day"}}
