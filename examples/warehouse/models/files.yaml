schema: files
datastores:
  customers:
    file: customers.csv
    columns:
      customer_id: integer
      name: varchar(80)
      city: varchar(60)
  # Weir finds the title, the semicolons and the decimal commas. Day or month first it cannot know.
  orders:
    file: orders.csv
    columns:
      order_id: integer
      customer_id: integer
      ordered_on: {type: date, format: DD.MM.YYYY}
      amount: decimal(10,2)
