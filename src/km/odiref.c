#include "km/odiref.h"

#include "base/names.h"
#include "km/general/methods.h"

#include <string.h>

const Dialect *dialect_or_standard(const Server *server, GError **error)
{
    return server->technology ? dialect_of(server, error) : dialect_built_in("standard");
}

const char *call_argument(const TemplateCall *call, guint index, const char *absent)
{
    return index < call->arguments->len ? call->arguments->pdata[index] : absent;
}

bool call_expect(const TemplateCall *call, guint least, guint most, GError **error)
{
    guint count = call->arguments->len;
    if (count >= least && count <= most)
        return true;
    if (least == most)
        return fail_at(error, NOWHERE, "odiRef.%s takes %u argument%s, not %u", call->method, least,
                       least == 1 ? "" : "s", count);
    return fail_at(error, NOWHERE, "odiRef.%s takes %u to %u arguments, not %u", call->method, least, most, count);
}

bool call_answer(TemplateCall *call, const char *text)
{
    call->kind = ANSWER_TEXT;
    call->text = text ? template_protect(call->arena, text) : "";
    return true;
}

bool call_answer_number(TemplateCall *call, int64_t number)
{
    call->kind = ANSWER_INTEGER;
    call->number = number;
    return true;
}

bool call_answer_property(TemplateCall *call, const char *name, const Property *properties, GError **error)
{
    for (const Property *property = properties; property->name; property++)
        if (name_equal(property->name, name))
            return call_answer(call, property->text);
    GPtrArray *known = arena_list(call->arena);
    for (const Property *property = properties; property->name; property++)
        list_add(known, property->name);
    fail_at(error, NOWHERE, "odiRef.%s has no property %s here", call->method, call_argument(call, 0, name));
    return error_suggest(error, name, known);
}

static const GeneralMethod *const tables[] = {session_methods, server_methods};

static bool refuse(const Rendering *rendering, const TemplateCall *call, GError **error)
{
    GPtrArray *known = arena_list(call->arena);
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        for (const GeneralMethod *method = tables[i]; method->name; method++)
            list_add(known, method->name);
    fail_at(error, NOWHERE, "odiRef has no method %s in this %s", call->method,
            rendering->module->kind == MODULE_PROCEDURE ? "procedure" : "module");
    if (strcmp(call->method, "getJDBCConnection") == 0)
        return error_hint(error, "templates only make text: to read rows, give the task a `source`");
    const char *nearest = names_nearest(known, call->method);
    return nearest ? error_hint(error, "did you mean %s?", nearest) : error_hint(error, "docs/templates.md lists them");
}

bool odiref_call(const Rendering *rendering, const Schema *current, TemplateCall *call, GError **error)
{
    bool answered = false;
    if (rendering->hook && !rendering->hook(rendering->hook_data, call, &answered, error))
        return false;
    if (answered)
        return true;
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        for (const GeneralMethod *method = tables[i]; method->name; method++)
            if (strcmp(method->name, call->method) == 0)
                return call_expect(call, method->least, method->most, error) &&
                       method->answer(&(Asking){rendering, current, call, call->arena}, error);
    return refuse(rendering, call, error);
}
