#include "sql/routines/json.h"

#include "base/convert/json.h"
#include "base/names.h"

#include <string.h>

enum { ITEM_MARK = 30, LONGEST_SHOWN = 60 };

static Text take_value(JsonScanner *scanner)
{
    json_peek(scanner);
    const char *start = scanner->at;
    json_skip_value(scanner);
    return (Text){start, (size_t)(scanner->at - start)};
}

static bool check_json(Text json, GError **error)
{
    if (json_is_valid(json))
        return true;
    g_autofree char *shown = g_utf8_make_valid(json.data, (gssize)MIN(json.length, LONGEST_SHOWN));
    return fail(error, "this is not JSON: %s", shown);
}

bool routine_json_items(RoutineCall *call, GError **error)
{
    if (!check_json(call->texts[0], error))
        return false;
    JsonScanner scanner = json_scanner(call->texts[0]);
    char first = json_peek(&scanner);
    scanner.at += first == '[';
    for (bool more = first != 'n' && json_peek(&scanner) != ']'; more; scanner.at += more) {
        g_string_append_c(call->text, ITEM_MARK);
        json_append_compact(call->text, take_value(&scanner));
        more = json_peek(&scanner) == ',';
    }
    call->is_null = call->text->len == 0;
    return true;
}

static void append_unescaped(GString *out, Text content)
{
    size_t start = out->len;
    g_string_set_size(out, start + content.length);
    g_string_truncate(out, json_unescape(out->str + start, content) - out->str);
}

/* `room` is for the keys. Its data is NULL if there is no such member. */
static Text find_member(Text json, const char *name, GString *room)
{
    JsonScanner scanner = json_scanner(json);
    Text found = {0};
    for (bool more = json_peek(&scanner) == '{'; more; more = json_peek(&scanner) == ',') {
        scanner.at++;
        Text key = {0};
        bool has_escapes = false;
        if (json_peek(&scanner) != '"' || !json_take_string(&scanner, &key, &has_escapes) || json_peek(&scanner) != ':')
            break;
        scanner.at++;
        Text value = take_value(&scanner);
        append_unescaped(g_string_truncate(room, 0), key);
        if (strcmp(room->str, name) == 0)
            return value;
        if (!found.data && name_equal(room->str, name))
            found = value;
    }
    return found;
}

bool routine_json_member(RoutineCall *call, G_GNUC_UNUSED GError **error)
{
    g_autofree char *tag = g_strndup(call->texts[1].data, call->texts[1].length);
    Text json = call->texts[0];
    Text found = find_member(json, tag, call->text);
    for (char *rest = tag, *dot = NULL; !found.data && json.data && (dot = strchr(rest, '.')); rest = dot + 1) {
        *dot = '\0';
        json = find_member(json, rest, call->text);
        found = json.data ? find_member(json, dot + 1, call->text) : json;
    }
    call->is_null = !found.data || found.data[0] == 'n';
    g_string_truncate(call->text, 0);
    if (!call->is_null)
        g_string_append_len(call->text, found.data, (gssize)found.length);
    return true;
}

bool routine_json_text(RoutineCall *call, G_GNUC_UNUSED GError **error)
{
    JsonScanner scanner = json_scanner(call->texts[0]);
    char first = json_peek(&scanner);
    Text content = {0};
    bool has_escapes = false;
    call->is_null = first == 'n';
    if (first == '"' && json_take_string(&scanner, &content, &has_escapes))
        append_unescaped(call->text, content);
    else
        g_string_append_len(call->text, call->texts[0].data, (gssize)call->texts[0].length);
    return true;
}
