/* Finds the exports in files, folders and archives. Nothing is unpacked to disk. */
#include "import/export/xml.h"

#include <deferred/archive.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>

enum { MOST_FOLDER_DEPTH = 32, MOST_ARCHIVE_DEPTH = 3, BLOCK_BYTES = 1 << 16, MOST_GIGABYTES = 4 };

typedef struct {
    Export *export;
    GCancellable *cancel;
    int64_t bytes;
} Search;

/* A file, or the current member of an archive. */
typedef struct {
    Search *search;
    const char *name;
    FILE *file;
    struct archive *archive;
    char *block;
    GError *error; /* met while an inner archive was reading from this */
} Bytes;

static gssize read_bytes(void *source, char *buffer, size_t size, GError **error)
{
    Bytes *bytes = source;
    gssize length = bytes->file ? (gssize)fread(buffer, 1, size, bytes->file)
                                : (gssize)archive_read_data(bytes->archive, buffer, size);
    bytes->search->bytes += MAX(length, 0);
    if (length < 0 || (bytes->file && ferror(bytes->file)))
        fail_at(error, NOWHERE, "cannot read %s: %s", bytes->name,
                bytes->file ? g_strerror(errno) : archive_error_string(bytes->archive));
    else if (bytes->search->bytes > (int64_t)MOST_GIGABYTES << 30)
        fail_at(error, NOWHERE, "with %s, the exports pass the limit of %d GB", bytes->name, MOST_GIGABYTES);
    else if (g_cancellable_is_cancelled(bytes->search->cancel))
        fail_cancelled(error);
    else
        return length;
    return -1;
}

static bool ends_in(const char *name, const char *extension)
{
    return strlen(name) > strlen(extension) &&
           g_ascii_strcasecmp(name + strlen(name) - strlen(extension), extension) == 0;
}

static bool is_wanted(const char *path)
{
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    /* Tools that keep a repository under version control name each file after its class. */
    bool by_class = strrchr(name, '.') && g_str_has_prefix(strrchr(name, '.'), ".Snp");
    return *name != '.' && (ends_in(name, ".xml") || ends_in(name, ".zip") || by_class);
}

static bool read_document(Bytes *bytes, bool was_named, GError **error)
{
    Export *export = bytes->search->export;
    bool foreign = false;
    if (export_parse(export, bytes->name, read_bytes, bytes, &foreign, error))
        return true;
    if (was_named || !foreign)
        return false;
    g_clear_error(error);
    list_add(export->passed_by, bytes->name);
    return true;
}

static la_ssize_t next_block(G_GNUC_UNUSED struct archive *inner, void *source, const void **block)
{
    Bytes *bytes = source;
    *block = bytes->block;
    return bytes->error ? -1 : read_bytes(bytes, bytes->block, BLOCK_BYTES, &bytes->error);
}

static bool read_archive(Bytes *outer, int depth, GError **error);

static bool read_members(Bytes *outer, struct archive *archive, int depth, GError **error)
{
    struct archive_entry *entry = NULL;
    int status = ARCHIVE_OK;
    while ((status = archive_read_next_header(archive, &entry)) == ARCHIVE_OK || status == ARCHIVE_WARN) {
        /* A name that the locale cannot spell is lost, and its member may still be an export. */
        const char *path = archive_entry_pathname(entry) ? archive_entry_pathname(entry) : "unnamed.xml";
        if (archive_entry_filetype(entry) != AE_IFREG || !is_wanted(path))
            continue;
        g_autofree char *shown = g_utf8_make_valid(path, -1);
        Bytes member = {.search = outer->search,
                        .name = arena_printf(outer->search->export->arena, "%s/%s", outer->name, shown),
                        .archive = archive};
        if (!(ends_in(path, ".zip") ? read_archive(&member, depth + 1, error) : read_document(&member, false, error)))
            return false;
    }
    return status == ARCHIVE_EOF ||
           fail_at(error, NOWHERE, "the archive %s is damaged: %s", outer->name, archive_error_string(archive));
}

static bool read_archive(Bytes *outer, int depth, GError **error)
{
    if (depth == MOST_ARCHIVE_DEPTH)
        return fail_at(error, NOWHERE, "%s: archives nest deeper than the limit of %d", outer->name, depth);
    g_autofree char *block = g_malloc(BLOCK_BYTES);
    outer->block = block;
    struct archive *archive = archive_read_new();
    archive_read_support_format_zip(archive);
    int opened = outer->file ? archive_read_open_FILE(archive, outer->file)
                             : archive_read_open(archive, outer, NULL, next_block, NULL);
    bool done = opened == ARCHIVE_OK ? read_members(outer, archive, depth, error)
                                     : fail_at(error, NOWHERE, "%s is no zip archive, or a damaged one", outer->name);
    archive_read_free(archive);
    if (!outer->error)
        return done;
    g_clear_error(error);
    g_propagate_error(error, outer->error);
    return false;
}

static bool read_path(Search *search, const char *path, int depth, GError **error);

static bool read_folder(Search *search, const char *path, int depth, GError **error)
{
    Arena *arena = search->export->arena;
    if (depth == MOST_FOLDER_DEPTH)
        return fail_at(error, NOWHERE, "%s: folders nest deeper than the limit of %d", path, depth);
    g_autoptr(GDir) folder = g_dir_open(path, 0, error);
    if (!folder)
        return false;
    GPtrArray *paths = arena_list(arena);
    for (const char *name = NULL; (name = g_dir_read_name(folder));) {
        const char *inner = arena_own(arena, g_build_filename(path, name, NULL), g_free);
        bool is_folder = g_file_test(inner, G_FILE_TEST_IS_DIR) && !g_file_test(inner, G_FILE_TEST_IS_SYMLINK);
        if (is_folder ? *name != '.' : is_wanted(name) && g_file_test(inner, G_FILE_TEST_IS_REGULAR))
            list_add(paths, inner);
    }
    list_sort_strings(paths);
    EACH(const char, inner, paths)
        if (!read_path(search, inner, depth + 1, error))
            return false;
    return true;
}

static bool read_path(Search *search, const char *path, int depth, GError **error)
{
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return read_folder(search, path, depth, error);
    Bytes bytes = {.search = search,
                   .name = arena_own(search->export->arena, g_utf8_make_valid(path, -1), g_free),
                   .file = fopen(path, "rbe")};
    if (!bytes.file)
        return fail_at(error, NOWHERE, "cannot read %s: %s", bytes.name, g_strerror(errno));
    bool done = ends_in(path, ".zip") ? read_archive(&bytes, 0, error) : read_document(&bytes, depth == 0, error);
    fclose(bytes.file);
    return done;
}

Export *export_read(Arena *arena, const GPtrArray *paths, GCancellable *cancel, GError **error)
{
    Export *export = ARENA_NEW(arena, Export);
    *export = (Export){arena, arena_list(arena), arena_list(arena), arena_map(arena, g_str_hash, g_str_equal)};
    Search search = {export, cancel, 0};
    EACH(const char, path, paths) {
        guint before = export->files->len;
        GError *cause = NULL;
        if (read_path(&search, path, 0, &cause) && export->files->len == before) {
            fail_at(&cause, NOWHERE, "%s holds no export of ODI", path);
            error_hint(&cause, "exports are XML files whose root is <SunopsisExport>");
        }
        if (cause) {
            g_propagate_error(error, cause);
            return NULL;
        }
    }
    return export;
}
