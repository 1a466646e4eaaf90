/* Parsed files, shared by all who need the same one at the same time. Each goes with its last holder. Thread-safe. */
#pragma once

#include "base/arena.h"

typedef struct Memo Memo;

/* A new hold on what is remembered under `key`, or NULL. */
Memo *memo_find(const char *key);
/* Remembers `value`, in place of any other of that key, and takes over `arena`, in which it lives. */
Memo *memo_add(const char *key, Arena *arena, const void *value);
Memo *memo_hold(Memo *memo);
void memo_release(Memo *memo);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Memo, memo_release)

const void *memo_value(const Memo *memo);
/* Holds it for as long as `arena` lives. */
void memo_keep(Memo *memo, Arena *arena);

/* For keys: a text that differs once the file has been changed or replaced. */
const char *memo_file_version(Arena *arena, const char *path);
