#include "import/commit.h"

#include "import/layout.h"
#include "project/yaml_edit.h"

#include <errno.h>
#include <glib/gstdio.h>

enum { MOST_LISTED = 10 };

/* NULL where there is no file that can be read. */
static const char *text_on_disk(Importer *importer, const char *path)
{
    char *text = NULL;
    return g_file_get_contents(full_path(importer, path), &text, NULL, NULL) ? arena_own(importer->arena, text, g_free)
                                                                             : NULL;
}

/* Below `levels` of maps, an entry is added whole or not at all. */
static void extend(Importer *importer, YamlEdit *edit, const Node *present, const Node *wanted, int levels)
{
    Node *additions = new_map(importer);
    EACH(const Node, member, wanted->items) {
        const Node *own = node_get(present, member->key);
        if (!own)
            node_put(additions, member->key, ARENA_COPY(importer->arena, Node, member));
        else if (levels > 1 && (own->kind == NODE_MAP || node_is_empty(own)))
            extend(importer, edit, own, member, levels - 1 + g_str_equal(member->key, "contexts"));
    }
    if (additions->items->len)
        yaml_edit_extend(edit, present, additions);
}

/* The entries of `wanted` that the other document has too, and differently. */
static GPtrArray *clashes(Importer *importer, const Node *present, const Node *wanted)
{
    GPtrArray *entries = arena_list(importer->arena);
    EACH(const Node, section, wanted->items) {
        EACH(Node, entry, g_str_equal(section->key, "contexts") ? NULL : section->items) {
            const Node *own = node_get(node_get(present, section->key), entry->key);
            if (own && !layout_same((Node *)own, entry))
                list_add(entries, entry);
        }
    }
    return entries;
}

static void keep_other_entries(Importer *importer, const Node *present, Node *wanted)
{
    EACH(const Node, section, present->items)
        EACH(Node, entry, section->items)
            if (!node_get(node_get(wanted, section->key), entry->key))
                node_put(member_map(importer, wanted, section->key), entry->key, entry);
}

static void copy_places(Node *to, const Node *from)
{
    to->place = from->key ? from->key_place : from->place;
    EACH(Node, member, to->kind == NODE_MAP ? to->items : NULL)
        if (node_get(from, member->key))
            copy_places(member, node_get(from, member->key));
}

bool commit_merge(Importer *importer, const char *path, Node *root, bool replace, GError **error)
{
    const char *text = text_on_disk(importer, path);
    layout_prune(root);
    YamlEdit *edit = text ? yaml_edit_new(importer->arena, text, path, error) : NULL;
    if (text && !edit)
        return false;
    const GPtrArray *clashing = edit ? clashes(importer, yaml_edit_root(edit), root) : NULL;
    EACH(const Node, entry, replace ? NULL : clashing) {
        begin_item(importer, "entry", entry->key, entry);
        note(importer, "the project has another of this name, which is kept; compare it with the export's");
    }
    if (replace && list_length(clashing)) {
        keep_other_entries(importer, yaml_edit_root(edit), root);
        edit = NULL;
    }
    if (!edit) {
        if (root->items->len)
            add_output(importer, path, root, NULL);
        return true;
    }
    extend(importer, edit, yaml_edit_root(edit), root, 2);
    add_output(importer, path, NULL, yaml_edit_text(edit));
    Output *output = importer->outputs->pdata[importer->outputs->len - 1];
    output->merged = true;
    const Node *merged = node_parse(importer->arena, output->text, path, error);
    if (merged)
        copy_places(root, merged);
    return merged != NULL;
}

static bool refuse_to_overwrite(Importer *importer, GPtrArray *paths, GError **error)
{
    guint count = paths->len;
    g_ptr_array_set_size(paths, (int)MIN(count, MOST_LISTED));
    fail_at(error, NOWHERE, "nothing was written, since the import would overwrite %s%s",
            arena_join(importer->arena, paths, ", "),
            count > MOST_LISTED ? arena_printf(importer->arena, " and %u more", count - MOST_LISTED) : "");
    return error_hint(error, "add --force to replace what is there");
}

/* Lists in `made` the folders that it makes, the outer ones first. */
static bool make_folders(Importer *importer, const char *path, GPtrArray *made, GError **error)
{
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        const char *folder = full_path(importer, arena_strndup(importer->arena, path, (size_t)(slash - path)));
        if (g_mkdir(folder, 0777) == 0)
            list_add(made, folder);
        else if (errno != EEXIST)
            return fail(error, "cannot make the folder %s: %s", folder, g_strerror(errno));
    }
    return true;
}

/* Each file is first written beside its place, so that all that can fail has been done before any file changes. */
static bool write_draft(Importer *importer, const Output *output, GPtrArray *made, GPtrArray *drafts, GError **error)
{
    const char *path = full_path(importer, output->path);
    const char *draft = arena_printf(importer->arena, "%s.weir-new", path);
    GStatBuf before = {0};
    bool exists = g_stat(path, &before) == 0;
    if (exists && !S_ISREG(before.st_mode))
        return fail(error, "cannot write %s: it is no file", output->path);
    if (!make_folders(importer, output->path, made, error))
        return false;
    g_remove(draft);
    list_add(made, draft);
    list_add(drafts, draft);
    return g_file_set_contents_full(draft, output->text, -1, G_FILE_SET_CONTENTS_NONE,
                                    exists ? (int)(before.st_mode & 0777) : 0666, error);
}

bool commit_outputs(Importer *importer, int *written, GError **error)
{
    Arena *arena = importer->arena;
    GPtrArray *changed = arena_list(arena);
    GPtrArray *in_the_way = arena_list(arena);
    EACH(const Output, output, importer->outputs) {
        if (g_strcmp0(text_on_disk(importer, output->path), output->text) == 0)
            continue;
        list_add(changed, output);
        if (!output->merged && project_has(importer, output->path))
            list_add(in_the_way, output->path);
    }
    if (in_the_way->len && !importer->request->force)
        return refuse_to_overwrite(importer, in_the_way, error);

    GPtrArray *made = arena_list(arena);
    GPtrArray *drafts = arena_list(arena);
    bool done = true;
    EACH(const Output, output, changed)
        done = done && write_draft(importer, output, made, drafts, error);
    done = done && (!g_cancellable_is_cancelled(importer->request->cancel) || fail_cancelled(error));
    EACH(const Output, output, done ? changed : NULL)
        if (done && g_rename(drafts->pdata[output_index], full_path(importer, output->path)) != 0)
            done = fail(error, "cannot write %s: %s", output->path, g_strerror(errno));
    for (guint i = made->len; !done && i-- > 0;)
        g_remove(made->pdata[i]);
    *written = (int)changed->len;
    return done;
}
