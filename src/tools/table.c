#include "base/names.h"
#include "tools/tool.h"

extern const Tool tool_file_wait, tool_file_copy, tool_file_move, tool_file_delete, tool_file_append, tool_make_folder,
    tool_out_file, tool_zip, tool_unzip, tool_sql_unload, tool_wait_for_data, tool_wait_for_table, tool_os_command,
    tool_send_mail, tool_sleep, tool_start_scenario, tool_wait_for_children, tool_purge_log, tool_reverse_reset,
    tool_reverse_take, tool_wait_for_log_data, tool_refresh_journal_count, tool_retrieve_journal_data;

const Tool *const tools[] = {
    &tool_file_wait,
    &tool_file_copy,
    &tool_file_move,
    &tool_file_delete,
    &tool_file_append,
    &tool_make_folder,
    &tool_out_file,
    &tool_zip,
    &tool_unzip,
    &tool_sql_unload,
    &tool_wait_for_data,
    &tool_wait_for_table,
    &tool_wait_for_log_data,
    &tool_refresh_journal_count,
    &tool_retrieve_journal_data,
    &tool_os_command,
    &tool_send_mail,
    &tool_sleep,
    &tool_start_scenario,
    &tool_wait_for_children,
    &tool_purge_log,
    &tool_reverse_reset,
    &tool_reverse_take,
    NULL,
};

const Tool *tool_find(const char *name, Place place, GError **error)
{
    g_autofree char *modern = g_ascii_strncasecmp(name, "Snps", 4) == 0 ? g_strconcat("Odi", name + 4, NULL) : NULL;
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (const Tool *const *tool = tools; *tool; tool++) {
        if (name_equal((*tool)->name, modern ? modern : name))
            return *tool;
        list_add(known, (*tool)->name);
    }
    fail_at(error, place, "there is no tool %s", name);
    error_suggest(error, modern ? modern : name, known);
    return NULL;
}
