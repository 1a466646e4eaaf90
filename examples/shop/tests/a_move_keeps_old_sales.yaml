description: A sale stays with the city in which the customer lived on that day.
run: load_customers+
loads:
  - variables: {as_of: 2024-01-01}
    given:
      files.customers: |
        customer_id,name,city
        1,Ada,Oslo
      files.orders: |
        order_id,customer_id,ordered_on,amount
        1,1,2024-01-01,10.00
  - variables: {as_of: 2024-02-01}
    given:
      files.customers: |
        customer_id,name,city
        1,Ada,Bergen
      files.orders: |
        order_id,customer_id,ordered_on,amount
        2,1,2024-02-01,25.00
        3,1,2024-02-01,0.00
    expect:
      dw.revenue_by_city: |
        city,revenue
        Oslo,10
        Bergen,25
    rejects:
      dw.sale:
        - {constraint: positive, order_id: 3}
