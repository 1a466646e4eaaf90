functions:
  "/": weir_divide({0}, {1})
  raise: weir_fail({0} || substr({1.text}, 1, 0)) = ''
  power: weir_power({0}, {1})
  exp: weir_exp({0})
  length: {blob: "length({0})", any: "length({0})"}
  upper: weir_upper({0})
  lower: weir_lower({0})
  initcap: weir_initcap({0})
  reverse: weir_reverse({0})
  split_part: weir_split_part({0}, {1}, {2.text})
  slice/2: substr({0*})
  slice/3: substr({0*})
  instr/2: instr({0}, {1})
  instr/4: CAST(weir_instr({0}, {1}, {2.text}, {3.text}) AS INTEGER)
  trim: trim({0}, {1})
  ltrim: ltrim({0}, {1})
  rtrim: rtrim({0}, {1})
  trim_one: trim({0}, {1})
  ltrim_one: ltrim({0}, {1})
  rtrim_one: rtrim({0}, {1})
  date_text: weir_date_text({0.text}, {1})
  number_text: weir_number_text({0}, {1})
  to_date: CAST(weir_text_date({0}, {1}, '{portable}') AS {type})
  # A key is made of letters, which no decimal starts with.
  min: {decimal_text: "ltrim(min(weir_decimal_key({0}) || {0}){over}, '{$letters}')", any: "min({0})"}
  max: {decimal_text: "ltrim(max(weir_decimal_key({0}) || {0}){over}, '{$letters}')", any: "max({0})"}

# Where an argument or the result is a decimal that the engine keeps as text. Each gives an unbounded one.
text_decimals:
  "+": weir_decimal_add({0.text}, {1.text})
  "-": weir_decimal_subtract({0.text}, {1.text})
  "*": weir_decimal_multiply({0.text}, {1.text})
  negate: weir_decimal_subtract('0', {0})
  abs: ltrim({0}, '-')
  long_division: weir_decimal_divide({0}, {1})
  whole_division: weir_decimal_quotient({0}, {1})
  modulo: weir_decimal_remainder({0.text}, {1.text})
  round: weir_decimal_round({0.text}, {1.text}, 'nearest')
  trunc: weir_decimal_round({0.text}, {1.text}, 'zero')
  ceil: weir_decimal_round({0.text}, '0', 'up')
  floor: weir_decimal_round({0.text}, '0', 'down')

snippets:
  letters: abcdefghijkz
  misfit: weir_fail('"' || {0.text} || '" does not fit {portable}') = ''
