/* What the files of the Parquet format share, and what Trino's staging borrows. The embedded engine does the reading
 * and writing. */
#pragma once

#include "engine/engine.h"
#include "formats/format.h"
#include "formats/parquet/raw.h"

/* A table function that reads one file as it is. */
const char *parquet_scan(Arena *arena, const char *path);
/* The file's list of StoredColumn. */
GPtrArray *parquet_columns(Engine *engine, Arena *arena, const char *path, GError **error);
/* Fails for a column whose values would be cut short. */
bool parquet_check_whole(const StoredColumn *stored, GError **error);
/* Puts the file's name before an error of the engine's. Returns false. */
bool parquet_blame(const char *label, GError **error);

/* Those of Format. */
/* Nanoseconds are timestamps where no value needs them, as in most files from pandas; else text keeps them whole. */
bool parquet_infer(Arena *arena, const FileSet *files, GPtrArray *columns, GError **error);
Source *parquet_read(const FileSet *files, const GPtrArray *columns, GError **error);
FileWriter *parquet_write(const char *path, const char *previous, bool append, const Table *table, GError **error);
