#include "formats/memo.h"

#include "base/path.h"

struct Memo {
    const char *key;
    const void *value;
    Arena *arena;
    int holders;
};

static GMutex lock;
static GHashTable *memos;

Memo *memo_find(const char *key)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lock);
    Memo *memo = memos ? g_hash_table_lookup(memos, key) : NULL;
    if (memo)
        memo->holders++;
    return memo;
}

Memo *memo_add(const char *key, Arena *arena, const void *value)
{
    Memo *memo = ARENA_NEW(arena, Memo);
    *memo = (Memo){.key = arena_strdup(arena, key), .value = value, .arena = arena, .holders = 1};
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lock);
    if (!memos)
        memos = g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_replace(memos, (char *)memo->key, memo);
    return memo;
}

Memo *memo_hold(Memo *memo)
{
    g_mutex_lock(&lock);
    memo->holders++;
    g_mutex_unlock(&lock);
    return memo;
}

void memo_release(Memo *memo)
{
    if (!memo)
        return;
    g_mutex_lock(&lock);
    bool last = --memo->holders == 0;
    if (last && g_hash_table_lookup(memos, memo->key) == memo)
        g_hash_table_remove(memos, memo->key);
    g_mutex_unlock(&lock);
    if (last)
        arena_free(memo->arena);
}

const void *memo_value(const Memo *memo)
{
    return memo->value;
}

void memo_keep(Memo *memo, Arena *arena)
{
    arena_own(arena, memo_hold(memo), (GDestroyNotify)memo_release);
}

const char *memo_file_version(Arena *arena, const char *path)
{
    return arena_printf(arena, "%s %s", path, path_stamp(arena, path));
}
