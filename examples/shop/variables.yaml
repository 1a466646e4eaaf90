variables:
  as_of: {type: timestamp, default: 2024-03-04 00:00:00}
