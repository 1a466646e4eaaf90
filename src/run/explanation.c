#include "run/explanation.h"

#include "base/secrets.h"
#include "run/tool_host.h"

static json_t *code_json(Arena *arena, const char *code)
{
    g_autofree char *masked = code ? secrets_masked(template_unprotect(arena, code)) : NULL;
    return text_to_json(masked);
}

static json_t *options_json(Arena *arena, const Rendering *rendering)
{
    static const char *const types[] = {"boolean", "text", "number", "choice"};
    json_t *list = json_array();
    EACH(const ModuleOption, option, rendering->module->options)
        json_array_append_new(list, json_pack("{s:s, s:s, s:o, s:o, s:o, s:s?}", "name", option->name, "type",
                                              types[option->type], "value",
                                              code_json(arena, options_text(rendering->options, option->name)),
                                              "default", code_json(arena, option->default_text), "choices",
                                              texts_to_json(option->choices), "description", option->description));
    return list;
}

static void add_module(Arena *arena, json_t *modules, const Rendering *rendering, const char *subject)
{
    const Module *module = rendering->module;
    for (size_t i = 0; i < json_array_size(modules); i++) {
        const json_t *listed = json_array_get(modules, i);
        if (g_str_equal(member_text(listed, "name"), module->name) &&
            g_strcmp0(member_text(listed, "subject"), subject) == 0)
            return;
    }
    json_array_append_new(modules, json_pack("{s:s, s:s, s:s?, s:b, s:o}", "name", module->name, "kind",
                                             module_kind_name(module->kind), "subject", subject, "built_in",
                                             module->built_in, "options", options_json(arena, rendering)));
}

void explanation_add_task(Explanation *explanation, const Task *task, const Rendering *rendering, const char *subject)
{
    if (!explanation)
        return;
    task_print(task, explanation->text);
    if (!explanation->data)
        return;
    g_autoptr(Arena) arena = arena_new();
    if (rendering)
        add_module(arena, json_object_get(explanation->data, "modules"), rendering, subject);
    json_array_append_new(json_object_get(explanation->data, "tasks"),
                          json_pack("{s:o, s:s?, s:s?, s:s?, s:o, s:s?, s:o}", "name", text_to_json(task->name),
                                    "module", rendering ? rendering->module->name : NULL, "subject", subject, "server",
                                    task->schema && !task->tool ? task->schema->server->name : NULL, "code",
                                    code_json(arena, task->tool ? tool_command_text(arena, task) : task->sql),
                                    "source_server", task->source_sql ? task->source_schema->server->name : NULL,
                                    "source_code", code_json(arena, task->source_sql)));
}
