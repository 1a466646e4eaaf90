variables:
  day:
    description: The day whose orders are being loaded
    type: date
    refresh: {schema: dw, sql: select max(ordered_on) from staged_order}
  last_order:
    description: The high-water mark, which moves only after a night without a failure
    type: number
    default: 0
    history: all
    refresh: {schema: dw, sql: select max(order_id) from staged_order}
