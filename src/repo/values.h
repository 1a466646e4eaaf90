/* The values of variables and sequences, for each context. Names match in any letter case. */
#pragma once

#include "base/environment.h"
#include "repo/repository.h"

typedef struct StoredValue {
    const char *name;
    const char *text; /* NULL for NULL */
    int64_t session;  /* 0 where it was set by hand */
    int64_t stored;
    bool keeps_history; /* for storing: earlier values stay */
} StoredValue;

/* The latest StoredValue of each variable; or with `name`, all of that one's, the oldest first. */
GPtrArray *repository_values(Repository *repository, Arena *arena, const char *context, const char *name,
                             GError **error);
bool repository_store_value(Repository *repository, const char *context, const StoredValue *value, GError **error);
bool repository_forget_values(Repository *repository, const char *context, const char *name, GError **error);

/* Takes `count` values for good, even through a power cut, and gives the first. */
bool repository_reserve(Repository *repository, const char *context, const Sequence *sequence, int64_t count,
                        int64_t *first, GError **error);
