cast:
  usage: cast(value as type), value::type
  about: Rounds numbers and takes a timestamp's date or time. Any other value that does not fit is an error.
  example: [cast(2.5 as integer), 3]
  forms: {}
to_char:
  usage: to_char(value [, mask])
  about: A date or a number as text, by its mask; without one, any value in its canonical form.
  example: ["to_char(date '2024-02-29', 'Dy DD Mon') || to_char(-1234.5, '99,990.00')", "Thu 29 Feb -1,234.50"]
  forms:
    text: = $1
    moment, text: = date_text($1, $2)
    exact, text: = number_text(cast($1 as text), $2)
    float, text: = number_text(cast($1 as text), $2)
date_text: {forms: {"moment, text": date text}}
number_text: {forms: {"text, text": number text}}
to_date:
  usage: to_date(text [, mask])
  about: A date, or a timestamp if the mask has a time. Text that the mask does not describe is an error.
  example: ["to_date('29/2/2024', 'DD/MM/YYYY')", 2024-02-29]
  traits: fails
  forms:
    dated: = date_of($1)
    text: = cast($1 as date)
    dated, text: = $1
    text, text: text date
to_timestamp:
  usage: to_timestamp(text [, mask])
  about: The same, and always a timestamp.
  example: ["to_timestamp('2024-02-29 01:02:03.50 PM', 'YYYY-MM-DD HH:MI:SS.FF AM')", "2024-02-29 13:02:03.5"]
  forms:
    moment: = $1
    text, text: = cast(to_date($1, $2) as timestamp)
to_number:
  usage: to_number(text [, mask])
  about: A decimal with the mask's digits, or an unbounded one; of a date's `to_char`, an integer.
  example: ["to_number('$1,234.5', '$9,999.99')", "1234.50"]
  traits: fails
  forms:
    exact: = $1
    float: = $1
    text: number
    text, text: text number
digits_value: {forms: {text: bigint}}
