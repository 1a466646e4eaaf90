/* What the files of the Parquet format share. The embedded engine does the reading and writing. */
#pragma once

#include "engine/engine.h"
#include "formats/format.h"

/* A table function that reads one file as it is. */
const char *parquet_scan(Arena *arena, const char *path);
/* The file's Column list, with the engine's own type in each `native`. */
GPtrArray *parquet_columns(Engine *engine, Arena *arena, const char *path, GError **error);
/* Puts the file's name before an error of the engine's. Returns false. */
bool parquet_blame(const char *label, GError **error);

/* Those of Format. */
Source *parquet_read(const FileSet *files, const GPtrArray *columns, GError **error);
FileWriter *parquet_write(const char *path, const char *previous, bool append, const Table *table, GError **error);
