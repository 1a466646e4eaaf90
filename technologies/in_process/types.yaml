# What the engines that run inside Weir share: they can call its own routines (src/sql/routines.h).
compare:
  groupable:
    unbounded_text: weir_decimal_trim({0})
  ordered:
    decimal_text: weir_decimal_key({0})

fits:
  text:
    varchar: length({0}) <= {size}
    any: weir_fits({0}, 'text', '{portable}', false)

fits_rounded:
  text: weir_fits({0}, 'text', '{portable}', true)
