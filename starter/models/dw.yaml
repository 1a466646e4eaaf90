# A model is optional. It gives a table its types, and the rules that every load checks.
schema: dw
datastores:
  customer:
    columns:
      customer_id: integer not null
      name: varchar(80) not null
      email: varchar(120)
      city: varchar(60)
    primary_key: [customer_id]
    conditions:
      has_address: {condition: "email like '%@%'", message: An email address has an @}
