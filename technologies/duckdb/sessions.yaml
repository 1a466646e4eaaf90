tasks:
  savepoints: false
  restore_schema: SELECT 'SET search_path = ''' || replace(current_setting('search_path'), '''', '''''') || ''''
