/* Transactions and locks over files. */
#include "drivers/driver.h"

#include <glib/gstdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    Arena *arena;
    Server server;
    Schema schema;
} Folder;

static const char *path_of(const Folder *folder, const char *name)
{
    return arena_printf(folder->arena, "%s/%s", folder->server.path, name);
}

static void put(const Folder *folder, const char *name, const char *content)
{
    g_assert_true(g_file_set_contents_full(path_of(folder, name), content, -1, G_FILE_SET_CONTENTS_NONE, 0644, NULL));
}

static const char *content_of(const Folder *folder, const char *name)
{
    char *content = NULL;
    return g_file_get_contents(path_of(folder, name), &content, NULL, NULL) ? arena_own(folder->arena, content, g_free)
                                                                            : NULL;
}

static guint count_entries(const Folder *folder)
{
    g_autoptr(GDir) entries = g_dir_open(folder->server.path, 0, NULL);
    guint count = 0;
    while (g_dir_read_name(entries))
        count++;
    return count;
}

static void set_up(Folder *folder, G_GNUC_UNUSED const void *data)
{
    Arena *arena = folder->arena = arena_new();
    folder->server = (Server){
        .name = "files", .driver = "file", .path = arena_own(arena, g_dir_make_tmp("weir-XXXXXX", NULL), g_free)};
    folder->schema = (Schema){.logical = "files", .server = &folder->server};
    put(folder, "in.csv", "id,price,day\n1,2.5,2024-02-01\n");
}

static void tear_down(Folder *folder, G_GNUC_UNUSED const void *data)
{
    g_autoptr(GDir) entries = g_dir_open(folder->server.path, 0, NULL);
    for (const char *name; (name = g_dir_read_name(entries));)
        g_assert_cmpint(g_remove(path_of(folder, name)), ==, 0);
    g_rmdir(folder->server.path);
    arena_free(folder->arena);
}

static Connection *connect_to(const Folder *folder)
{
    return connection_open(&folder->server, OPEN_CREATE, NULL, NULL);
}

static const Table *find(const Folder *folder, Connection *connection, const char *name)
{
    const Table *table;
    g_assert_true(driver_file.table(connection, folder->arena, &folder->schema, name, NULL, &table, NULL));
    return table ? driver_file.infer(connection, folder->arena, &folder->schema, table, NULL) : NULL;
}

/* Loads in.csv into a datastore. */
static void load(const Folder *folder, Connection *connection, const char *name, bool replace)
{
    g_autoptr(Connection) reader = connect_to(folder);
    const Table *from = find(folder, reader, "IN");
    Table *to = table_copy(folder->arena, from);
    to->name = name;
    to->file.path = NULL;
    g_autoptr(GError) error = NULL;
    g_autoptr(Source) source = connection_read(reader, &folder->schema, from, from->columns, &error);
    LoadRequest request = {.schema = &folder->schema, .table = to, .replace = replace, .intake.columns = to->columns};
    connection_load(connection, &request, source, NULL, &error);
    g_assert_no_error(error);
}

static void test_transaction(Folder *folder, G_GNUC_UNUSED const void *data)
{
    g_autoptr(Connection) writer = connect_to(folder);
    g_autoptr(Connection) other = connect_to(folder);
    for (int commit = 0; commit < 2; commit++) {
        g_assert_true(connection_begin(writer, NULL));
        load(folder, writer, "a", false);
        load(folder, writer, "a", false);
        load(folder, writer, "b", true);
        g_assert_nonnull(find(folder, writer, "a"));
        g_assert_null(find(folder, other, "a"));
        g_assert_true(commit ? connection_commit(writer, NULL) : connection_rollback(writer, NULL));
        g_assert_cmpuint(count_entries(folder), ==, commit ? 3 : 1);
    }
    g_assert_cmpstr(content_of(folder, "a.csv"), ==, "id,price,day\n1,2.5,2024-02-01\n1,2.5,2024-02-01\n");
}

static void test_append_keeps_layout(Folder *folder, G_GNUC_UNUSED const void *data)
{
    put(folder, "real.txt", "\ufeffPrices\r\n\r\nDay;Note;Price;ID\r\n31.01.2024;x;0,5;7");
    g_assert_cmpint(g_chmod(path_of(folder, "real.txt"), 0640), ==, 0);
    g_assert_cmpint(symlink("real.txt", path_of(folder, "Out.csv")), ==, 0);
    put(folder, "array.json", "[ {\"id\": 7} ]\n");
    g_autoptr(Connection) writer = connect_to(folder);
    load(folder, writer, "out", false);
    load(folder, writer, "array", false);
    g_assert_cmpstr(content_of(folder, "real.txt"), ==,
                    "\ufeffPrices\r\n\r\nDay;Note;Price;ID\r\n31.01.2024;x;0,5;7\r\n01.02.2024;;2,5;1\r\n");
    g_assert_cmpstr(content_of(folder, "array.json"), ==,
                    "[ {\"id\": 7},\n{\"id\":1,\"price\":2.5,\"day\":\"2024-02-01\"}\n]\n");
    GStatBuf status;
    g_assert_cmpint(g_stat(path_of(folder, "real.txt"), &status), ==, 0);
    g_assert_cmpuint(status.st_mode & 0777, ==, 0640);
}

static void test_death_before_commit(Folder *folder, G_GNUC_UNUSED const void *data)
{
    put(folder, "a.csv", "old\n");
    pid_t child = fork();
    if (child == 0) {
        Connection *doomed = connect_to(folder);
        connection_lock(doomed, "a", true, NULL, NULL);
        connection_begin(doomed, NULL);
        load(folder, doomed, "a", true);
        raise(SIGKILL);
    }
    g_assert_cmpint(waitpid(child, NULL, 0), ==, child);
    g_assert_cmpuint(count_entries(folder), ==, 3);
    g_autoptr(Connection) next = connect_to(folder);
    bool taken = false;
    g_assert_true(connection_lock(next, "a", false, &taken, NULL) && taken);
    load(folder, next, "b", true);
    g_assert_cmpstr(content_of(folder, "a.csv"), ==, "old\n");
    g_assert_cmpuint(count_entries(folder), ==, 3);
}

static void test_commit_is_finished_later(Folder *folder, G_GNUC_UNUSED const void *data)
{
    g_autoptr(Connection) writer = connect_to(folder);
    g_assert_true(connection_begin(writer, NULL));
    load(folder, writer, "a", true);
    load(folder, writer, "b", true);
    g_assert_cmpint(g_mkdir(path_of(folder, "b.csv"), 0700), ==, 0);
    g_assert_false(connection_commit(writer, NULL));
    g_assert_cmpint(g_rmdir(path_of(folder, "b.csv")), ==, 0);
    load(folder, writer, "c", true);
    g_assert_cmpstr(content_of(folder, "a.csv"), ==, content_of(folder, "in.csv"));
    g_assert_cmpstr(content_of(folder, "b.csv"), ==, content_of(folder, "in.csv"));
    g_assert_cmpuint(count_entries(folder), ==, 4);
}

static void test_locks(Folder *folder, G_GNUC_UNUSED const void *data)
{
    g_autoptr(Connection) first = connect_to(folder);
    g_autoptr(Connection) second = connect_to(folder);
    bool taken = false;
    g_assert_true(connection_lock(first, "a", false, &taken, NULL) && taken);
    g_assert_true(connection_lock(second, "a", false, &taken, NULL) && !taken);
    g_assert_true(connection_lock(second, "b", false, &taken, NULL) && taken);
    g_assert_cmpuint(count_entries(folder), ==, 1);
    connection_unlock(first);
    g_assert_true(connection_lock(second, "a", false, &taken, NULL) && taken);
}

static void test_two_files_of_one_stem(Folder *folder, G_GNUC_UNUSED const void *data)
{
    put(folder, "in.jsonl.gz", "");
    g_autoptr(Connection) connection = connect_to(folder);
    g_autoptr(GError) error = NULL;
    const Table *table;
    g_assert_false(driver_file.table(connection, folder->arena, &folder->schema, "in", NULL, &table, &error));
    g_assert_nonnull(strstr(error->message, "in.csv, in.jsonl.gz"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add("/file/transaction", Folder, NULL, set_up, test_transaction, tear_down);
    g_test_add("/file/append keeps layout", Folder, NULL, set_up, test_append_keeps_layout, tear_down);
    g_test_add("/file/death before commit", Folder, NULL, set_up, test_death_before_commit, tear_down);
    g_test_add("/file/commit is finished later", Folder, NULL, set_up, test_commit_is_finished_later, tear_down);
    g_test_add("/file/locks", Folder, NULL, set_up, test_locks, tear_down);
    g_test_add("/file/two files of one stem", Folder, NULL, set_up, test_two_files_of_one_stem, tear_down);
    return g_test_run();
}
