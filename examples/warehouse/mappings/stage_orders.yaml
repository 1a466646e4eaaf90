components:
  o: {source: files.orders}
  out: {target: dw.staged_order, from: o, integration: replace}
