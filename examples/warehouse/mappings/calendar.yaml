components:
  days:
    table_function: date_series
    arguments: ["date '2024-01-01'", "date '2024-12-31'"]
  out:
    target: dw.calendar
    from: days
    integration: incremental
    attributes:
      day: calendar_date
      weekday: trim(to_char(calendar_date, 'Day'))
      month_end: last_day(calendar_date)
