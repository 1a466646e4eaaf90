#include "base/assets.h"
#include "cli/output.h"
#include "project/module.h"
#include "project/overlay.h"

#include <stdio.h>
#include <string.h>

static bool list(const Call *call, GError **error)
{
    static const char *const columns[] = {"name", "kind", "file", "description", NULL};
    g_autoptr(Problems) problems = problems_new();
    const GPtrArray *modules = modules_all(call->project, problems);
    g_autoptr(Printer) printer = printer_new(call->format, output_columns(call->arena, columns));
    EACH(const Module, module, modules) {
        const char *description = module->description ? module->description : "";
        printer_row(printer,
                    (const char *const[]){module->name, module_kind_name(module->kind),
                                          module->built_in ? "built in" : module->file,
                                          arena_strndup(call->arena, description, strcspn(description, "\n"))});
    }
    return problems_check(problems, error);
}

static char *project_path(const Call *call, const char *file)
{
    return arena_printf(call->arena, "%s/%s", project_folder(call->project), file);
}

static bool show(const Call *call, const Module *module, GError **error)
{
    g_autofree char *own = NULL;
    if (!module->built_in && !g_file_get_contents(project_path(call, module->file), &own, NULL, error))
        return false;
    fputs(own ? own : asset_text(module->file), stdout);
    return true;
}

static bool copy(const Call *call, const Module *module, GError **error)
{
    const char *path = project_path(call, module->file);
    if (!module->built_in || g_file_test(path, G_FILE_TEST_EXISTS))
        return fail_at(error, NOWHERE, "the project has %s already", module->file);
    if (!project_write_file(project_folder(call->project), module->file, asset_text(module->file), error))
        return false;
    output_message("Wrote %s, which this project now uses in place of the built-in %s", module->file, module->name);
    return true;
}

static bool run(Call *call, GError **error)
{
    const char *action = call->arguments->len ? call_word(call, 0) : "list";
    bool copies = strcmp(action, "copy") == 0, lists = strcmp(action, "list") == 0;
    if (lists ? call->arguments->len > 1 : call->arguments->len < 2 || (!copies && strcmp(action, "show") != 0))
        return fail_at(error, NOWHERE, "write `weir km list`, `weir km show NAME` or `weir km copy NAME`");
    if (!copies && !call_project_folder(call))
        call->project = project_new(call->folder);
    else if (!call_project(call, error))
        return false;
    if (lists)
        return list(call, error);
    /* A name has spaces, and need not be quoted. */
    GPtrArray *words = arena_list_copy(call->arena, call->arguments);
    g_ptr_array_remove_index(words, 0);
    const Module *module = module_find(call->project, arena_join(call->arena, words, " "), NOWHERE, error);
    return module && (copies ? copy : show)(call, module, error);
}

const Command command_km = {
    .usage = "list | show NAME | copy NAME",
    .summary = "List or show knowledge modules, or copy a built-in one into kms/",
    .example = "weir km list\nweir km show IKM SQL Incremental Update\nweir km copy 'IKM SQL Incremental Update'",
    .max_arguments = ANY_NUMBER,
    .prints_rows = true,
    .run = run,
};
