# Where data lives. Another server is one more line:
#   crm: {url: "postgresql://etl@db.example/crm", password: "${CRM_PASSWORD}"}
servers:
  local: duckdb:dw.duckdb
  inbox: file:incoming

# Mappings name logical schemas, and a context says which server each one is. The first is the default.
contexts:
  dev:
    dw: local
    files: inbox
