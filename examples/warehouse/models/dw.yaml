schema: dw
datastores:
  calendar:
    columns:
      day: date not null
      weekday: varchar(9)
      month_end: date
    primary_key: [day]
  customer:
    description: One row for each city in which a customer has lived
    columns:
      customer_key: {type: bigint, scd: surrogate_key}
      customer_id: {type: integer, scd: natural_key}
      name: {type: varchar(80), scd: overwrite}
      city: {type: varchar(60), scd: add_row}
      valid_from: {type: timestamp, scd: start}
      valid_to: {type: timestamp, scd: end}
    primary_key: [customer_key]
  sale:
    columns:
      order_id: integer not null
      customer_key: bigint not null
      ordered_on: date
      amount: decimal(10,2)
    primary_key: [order_id]
    references:
      known_day: {columns: [ordered_on], to: dw.calendar}
    conditions:
      positive: {condition: amount > 0, message: An amount must be above zero}
