# `weir test` runs this on made-up rows, and touches no real server.
run: sales_by_city
given:
  dw.customer: |
    customer_id,city
    1,Oslo
    2,Oslo
  files.orders: |
    order_id,customer_id,amount
    1,1,10.00
    2,2,2.50
expect:
  dw.sales_by_city: |
    city,orders,revenue
    Oslo,2,12.50
