extends: in_process

syntax:
  escape_strings: true
  dollar_quotes: true
  nested_comments: true

names:
  fold: none
  max_length: 255

snippets:
  misfit: error('"' || {0.text} || '" does not fit {portable}')
