description: Inserts new customers and updates those that changed.
components:
  c: {source: files.customers}
  out:
    target: dw.customer
    from: c
    integration: incremental
    attributes:
      # The other columns are mapped by name.
      email: lower(c.email)
