sysdate:
  usage: sysdate
  also: localtimestamp
  about: The time in UTC at which the step began, as a timestamp; the same for all rows and servers.
  example: [sysdate > date '2020-01-01', "true"]
  forms: {nothing: clock}
current_timestamp:
  usage: current_timestamp
  also: [systimestamp, now]
  about: The same as a timestamptz.
  example: [current_timestamp = sysdate, "true"]
  forms: {nothing: clock}
current_date:
  usage: current_date
  about: Its date.
  example: [current_date = trunc(sysdate), "true"]
  forms: {nothing: clock}
plus_months:
  usage: date + interval 'n' unit, date - interval 'n' unit
  about: From `year` to `second`. A day that the month lacks becomes its last.
  example: [date '2024-01-31' + interval '1' month, 2024-02-29]
  traits: fails
  forms:
    date, integer: first
    moment, integer: first
plus_seconds:
  forms:
    moment, narrow: = add_microseconds($1, $2 * 1000000)
    moment, float: = add_microseconds($1, cast($2 * 1e6 as bigint))
add_days:
  traits: fails
  forms: {"dated, whole": first}
add_microseconds:
  traits: fails
  forms: {"moment, whole": first}
days_between: {forms: {"date, date": integer}}
epoch_microseconds: {forms: {moment: bigint}}
add_months:
  usage: add_months(date, n)
  about: The same, but the last day of a month stays the last.
  example: ["add_months(date '2024-02-29', 1)", 2024-03-31]
  forms:
    dated, integer: = case when is_month_end($1) then last_day(plus_months($1, $2)) else plus_months($1, $2) end
is_month_end: {forms: {dated: = date_of($1) = month_end(date_of($1))}}
last_day:
  usage: last_day(date)
  about: The last day of its month, at the same time of day.
  example: [last_day(date '2024-02-10'), 2024-02-29]
  forms:
    date: = month_end($1)
    moment: = $1 + (month_end(date_of($1)) - date_of($1))
next_day:
  usage: next_day(date, weekday)
  about: The first such day after it.
  example: ["next_day(date '2024-01-01', 'MON')", 2024-01-08]
  forms:
    dated, 'mon|monday': = $1 + (7 - mod(iso_weekday($1) + 6, 7))
    dated, 'tue|tuesday': = $1 + (7 - mod(iso_weekday($1) + 5, 7))
    dated, 'wed|wednesday': = $1 + (7 - mod(iso_weekday($1) + 4, 7))
    dated, 'thu|thursday': = $1 + (7 - mod(iso_weekday($1) + 3, 7))
    dated, 'fri|friday': = $1 + (7 - mod(iso_weekday($1) + 2, 7))
    dated, 'sat|saturday': = $1 + (7 - mod(iso_weekday($1) + 1, 7))
    dated, 'sun|sunday': = $1 + (7 - mod(iso_weekday($1), 7))
months_between:
  usage: months_between(later, earlier)
  about: Whole where the days of the month agree or both are its last; else with the rest in months of 31 days.
  example: ["months_between(date '2024-03-31', date '2024-02-29')", 1]
  forms:
    dated, dated: >-
      = (year($1) - year($2)) * 12 + month($1) - month($2) +
      case when day($1) = day($2) or is_month_end($1) and is_month_end($2) then 0
      else (($1 - month_start(date_of($1))) - ($2 - month_start(date_of($2)))) / 31 end
date_trunc:
  usage: date_trunc(unit, date)
  about: Back to the start of the `year`, `quarter`, `month`, `week`, `day`, `hour`, `minute` or `second`.
  example: ["date_trunc('week', date '2024-01-07')", 2024-01-01]
  forms:
    "'year', dated": = trunc($2, 'yyyy')
    "'quarter', dated": = trunc($2, 'q')
    "'month', dated": = trunc($2, 'mm')
    "'week', dated": = trunc($2, 'iw')
    "'day', dated": = trunc($2)
    "'hour', moment": = hour_start($2)
    "'minute', moment": = minute_start($2)
    "'second', moment": = second_start($2)
extract:
  usage: extract(field from date)
  also: date_part
  about: >-
    `year`, `quarter`, `month`, `week` and `isoyear` (ISO), `day`, `doy`, `dow` (Sunday is 0), `isodow`, `hour`,
    `minute`, `second` (with its fraction) or `epoch`.
  example: [extract(week from date '2021-01-03'), 53]
  forms:
    "'year', any": = year($2)
    "'quarter', any": = quarter($2)
    "'month', any": = month($2)
    "'week', dated": = iso_week(date_of($2))
    "'isoyear', dated": = iso_year(date_of($2))
    "'day', any": = day($2)
    "'doy', dated": = day_of_year($2)
    "'dow', dated": = cast(mod(iso_weekday($2), 7) as integer)
    "'isodow', dated": = iso_weekday($2)
    "'hour', any": = hour($2)
    "'minute', any": = minute($2)
    "'second', any": = cast((second($2) * 1000000 + microsecond($2)) / 1e6 as decimal(8,6))
    "'epoch', moment": = epoch_microseconds($2) / 1e6
year:
  usage: year(date), quarter(date), month(date), day(date)
  about: That part, as an integer.
  example: [quarter(date '2024-05-17'), 2]
  forms: &of_date {dated: integer}
quarter: {usage: quarter(date), forms: *of_date}
month: {usage: month(date), forms: *of_date}
day: {usage: day(date), forms: *of_date}
hour:
  usage: hour(time), minute(time), second(time)
  about: That part of a time or a timestamp, as an integer.
  example: ["second(timestamp '2024-05-17 10:20:30.9')", 30]
  forms: &of_time {time: integer, moment: integer}
minute: {usage: minute(time), forms: *of_time}
second: {usage: second(time), forms: *of_time}
microsecond: {forms: *of_time}
day_of_year: {forms: *of_date}
iso_weekday: {forms: *of_date}
iso_week: {forms: *of_date}
iso_year: {forms: *of_date}
date_of:
  forms:
    date: = $1
    dated: date
time_of: {forms: {moment: time}}
year_start: &of_day {forms: {date: date}}
quarter_start: *of_day
month_start: *of_day
month_end: *of_day
hour_start: &of_moment {forms: {moment: first}}
minute_start: *of_moment
second_start: *of_moment
retyped: {forms: {"any, any": retyped}}
