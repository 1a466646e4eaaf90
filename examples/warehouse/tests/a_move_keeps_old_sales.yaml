description: A sale stays with the city in which the customer lived on that day.
run: [load_customers, load_sales, revenue_by_city, calendar]
loads:
  - variables: {day: 2024-01-01}
    given:
      dw.staged_customer: |
        customer_id,name,city
        1,Ada,Oslo
      dw.staged_order: |
        order_id,customer_id,ordered_on,amount
        1,1,2024-01-01,10.00
  - variables: {day: 2024-02-01, last_order: 1}
    given:
      dw.staged_customer: |
        customer_id,name,city
        1,Ada,Bergen
      dw.staged_order: |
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
