/* Any text either renders to valid UTF-8 or is an error. */
#include "km/template.h"

static bool echo(void *data G_GNUC_UNUSED, TemplateCall *call, GError **error)
{
    if (!call->arguments->len)
        return fail(error, "no arguments");
    call->text = template_protect(call->arena, call->arguments->pdata[0]);
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!g_utf8_validate_len((const char *)data, size, NULL))
        return 0;
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(TemplateScope) scope = template_scope_new();
    g_autoptr(GError) error = NULL;
    const char *text = template_render(scope, arena, arena_strndup(arena, (const char *)data, size),
                                       (Place){"fuzz", 1, 1}, &(TemplateHooks){.call = echo}, &error);
    g_assert(text ? !error && g_utf8_validate(template_unprotect(arena, text), -1, NULL) : error != NULL);
    return 0;
}
