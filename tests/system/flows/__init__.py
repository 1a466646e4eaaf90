"""Random mappings, each with the rows that plain Python says it must give."""
