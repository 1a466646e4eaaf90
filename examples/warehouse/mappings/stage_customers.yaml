components:
  c: {source: files.customers}
  out: {target: dw.staged_customer, from: c, integration: replace}
