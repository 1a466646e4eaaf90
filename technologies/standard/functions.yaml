functions:
  "=": "{0} = {1}"
  "<>": "{0} <> {1}"
  is distinct from: "{0} IS DISTINCT FROM {1}"
