on_failure: alert
steps:
  wait: {tool: "OdiFileWait -LSCHEMA=files -PATTERN=*.csv -FILECOUNT=2 -SETTLE=200 -TIMEOUT=60000 -NOFILE_ERROR=YES"}
  stage: {parallel: [stage_customers, stage_orders, calendar]}
  day: {refresh: day}
  customers: {run: load_customers}
  sales: {run: load_sales}
  mark: {refresh: last_order}
  report: {run: revenue_by_city}
  archive: {tool: "OdiFileMove -LSCHEMA=files -FILE=*.csv -TODIR=../archive/#day -NOFILE_ERROR=NO"}
