on_failure: alert
steps:
  # Wait for the shop's two files, and copy them into staging tables side by side.
  wait: {tool: "OdiFileWait -LSCHEMA=files -PATTERN=*.csv -FILECOUNT=2 -SETTLE=200 -TIMEOUT=60000 -NOFILE_ERROR=YES"}
  stage: {parallel: [stage_customers, stage_orders, calendar]}
  # Keep the customers' history as of that day, and add the new orders.
  day: {refresh: day}
  customers: {run: load_customers}
  sales: {run: load_sales}
  # Remember the last order, so that tomorrow starts behind it.
  mark: {refresh: last_order}
  report: {run: revenue_by_city}
  archive: {tool: "OdiFileMove -LSCHEMA=files -FILE=*.csv -TODIR=../archive/#day -NOFILE_ERROR=NO"}
