schema: files
datastores:
  # Weir finds the title, the semicolons and the decimal commas. Day or month first it cannot know.
  orders: {file: orders.csv, date_format: DD.MM.YYYY}
