servers:
  warehouse: duckdb:warehouse.duckdb
  inbox: file:incoming
contexts:
  dev: {dw: warehouse, files: inbox}
