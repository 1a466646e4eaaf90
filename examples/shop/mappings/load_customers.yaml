components:
  c: {source: files.customers}
  out: {target: dw.customer, from: c, integration: scd2, options: {EFFECTIVE_AT: ":as_of"}}
