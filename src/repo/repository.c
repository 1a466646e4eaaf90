#include "repo/database.h"

#define COUNTS "inserted bigint, updated bigint, deleted bigint, rejected bigint, unchanged bigint"

/* Each takes the repository from the version of its position to the next. One that has been released never changes.
 * Times are in µs from 1970. */
static const char *const migrations[] = {
    "create table counters (context text not null, name text not null, value bigint not null,"
    "  primary key (context, name));"
    "create table sessions (id integer primary key, guid text not null, name text not null, context text not null,"
    "  version text, request text, keywords text, parent bigint, origin text, log_level integer, runs integer,"
    "  status text not null, stop integer, began bigint, ended bigint, message text, " COUNTS ","
    "  agent text, caller text, schedule text, call_key text, ticket text, queued bigint, due bigint, pin bigint,"
    "  retries integer, retry_delay bigint);"
    "create index running_sessions on sessions (id) where status = 'running';"
    "create index queued_sessions on sessions (id) where status = 'queued';"
    "create index pinned_sessions on sessions (pin) where status = 'queued' and pin > 0;"
    "create index scheduled_sessions on sessions (lower(schedule), id) where schedule is not null;"
    "create unique index keyed_sessions on sessions (call_key) where call_key is not null;"
    "create table schedules (name text not null, context text not null, handled bigint not null,"
    "  primary key (name, context));"
    "create index child_sessions on sessions (parent, origin) where parent > 0;"
    "create table steps (session bigint not null, number integer not null, parent integer, path text, name text,"
    "  kind text, run integer, attempt integer, status text, outcome text, settled integer, began bigint, ended bigint,"
    "  message text, " COUNTS ", primary key (session, number));"
    "create table tasks (session bigint not null, step integer not null, number integer not null, name text,"
    "  server text, code text, source_server text, source_code text, log_level integer, status text, row_count bigint,"
    "  began bigint, ended bigint, message text, primary key (session, step, number));"
    "create table proofs (session bigint not null, path text not null, part text not null, server text, token text,"
    "  marker text, committed integer, " COUNTS ", primary key (session, path, part));"
    "create table markers (name text not null, server text not null, session bigint, run integer,"
    "  primary key (server, name));"
    "create table variable_values (context text not null, name text not null, number bigint not null, value text,"
    "  session bigint, stored bigint, primary key (context, name, number));"
    "create table accounts (hash text primary key, kind text not null, name text not null, role text not null,"
    "  created bigint, expires bigint);",
};

const char *status_name(Status status)
{
    static const char *const names[] = {"running", "done", "warning", "error", "skipped", "queued"};
    return names[status];
}

Status status_named(const char *name)
{
    for (Status status = STATUS_RUNNING; status <= STATUS_QUEUED; status++)
        if (g_strcmp0(name, status_name(status)) == 0)
            return status;
    return STATUS_ERROR;
}

bool status_has_ended(Status status)
{
    return status != STATUS_RUNNING && status != STATUS_QUEUED;
}

const char *const count_names[] = {"inserted", "updated", "deleted", "rejected", "unchanged", NULL};

int64_t count_at(const Counts *counts, int position)
{
    return (const int64_t[]){counts->inserted, counts->updated, counts->deleted, counts->rejected,
                             counts->unchanged}[position];
}

void counts_add(Counts *sum, const Counts *more)
{
    sum->inserted += more->inserted;
    sum->updated += more->updated;
    sum->deleted += more->deleted;
    sum->rejected += more->rejected;
    sum->unchanged += more->unchanged;
}

static int64_t stored_version(Repository *repository)
{
    repository->backend->script(repository, "create table if not exists repository (version integer not null)",
                                repository->failure ? NULL : &repository->failure);
    return database_number(repository, "select max(version) from repository", "");
}

bool repository_migrate(Repository *repository, GError **error)
{
    const int64_t latest = G_N_ELEMENTS(migrations);
    database_begin(repository, TO_READ);
    int64_t version = database_number(repository, "select max(version) from repository", "");
    if (database_end(repository, NULL) && version == latest)
        return true;
    database_begin(repository, TO_WRITE);
    for (version = stored_version(repository); version < latest && !repository->failure; version++) {
        repository->backend->script(repository, migrations[version], &repository->failure);
        database_run(repository, "insert into repository values ($1)", "l", version + 1);
    }
    if (!database_end(repository, error))
        return false;
    if (version > latest) {
        fail(error, "the repository %s was written by a newer Weir", repository->name);
        return error_hint(error, "upgrade Weir");
    }
    return true;
}

void repository_init(Repository *repository, const Backend *backend, char *name)
{
    repository->backend = backend;
    repository->name = name;
    repository->statements = g_hash_table_new(NULL, NULL);
    repository->held = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    repository->runs = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    g_mutex_init(&repository->lock);
}

Repository *repository_in_memory(GError **error)
{
    return embedded_repository_open(NULL, error);
}

bool repository_is_lasting(const Repository *repository)
{
    return repository->is_lasting;
}

static char *embedded_file(const char *folder)
{
    return g_build_filename(folder, ".weir", "repository.db", NULL);
}

static Repository *open_embedded(const char *folder, bool create, GError **error)
{
    g_autofree char *file = embedded_file(folder);
    return embedded_repository_open(create || g_file_test(file, G_FILE_TEST_EXISTS) ? file : NULL, error);
}

Repository *repository_of(Project *project, bool create, GError **error)
{
    const Server *server = NULL;
    if (!project_repository(project, &server, error))
        return NULL;
    return server ? shared_repository_open(server, error) : open_embedded(project_folder(project), create, error);
}

Repository *repository_open(const char *folder, bool create, GError **error)
{
    g_autoptr(GHashTable) no_files = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(Problems) problems = problems_new();
    g_autoptr(Project) project = project_open_frozen(folder, no_files, problems);
    if (project)
        return repository_of(project, create, error);
    /* Without weir.yaml, only a repository that is there shows which one is meant. */
    g_autofree char *file = embedded_file(folder);
    return g_file_test(file, G_FILE_TEST_EXISTS) || problems_check(problems, error)
               ? open_embedded(folder, create, error)
               : NULL;
}

void repository_close(Repository *repository)
{
    if (!repository)
        return;
    repository->backend->close(repository);
    g_hash_table_unref(repository->statements);
    g_hash_table_unref(repository->held);
    g_hash_table_unref(repository->runs);
    g_mutex_clear(&repository->lock);
    g_free(repository->name);
    g_free(repository);
}
