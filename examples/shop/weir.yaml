servers:
  warehouse: duckdb:shop.duckdb
  inbox: file:deliveries/${DAY:-monday}
contexts:
  dev: {dw: warehouse, files: inbox}
