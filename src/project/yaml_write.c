#include "project/yaml_write.h"

static bool can_be_plain(const char *text, bool in_braces)
{
    if (*text != '_' && !g_unichar_isalnum(g_utf8_get_char(text)))
        return false;
    for (const char *at = text; *at; at = g_utf8_next_char(at))
        if (!g_unichar_isalnum(g_utf8_get_char(at)) && !strchr(in_braces ? "_ .$/*()<>=+-" : "_ .$/*()<>=+-,'", *at))
            return false;
    return !g_str_has_suffix(text, " ");
}

static bool is_visible(gunichar character)
{
    return g_unichar_isprint(character) && !g_unichar_isspace(character);
}

static void append_scalar(GString *out, const char *text, bool in_braces)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    if (can_be_plain(valid, in_braces)) {
        g_string_append(out, valid);
        return;
    }
    g_string_append_c(out, '"');
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (character == '"' || character == '\\')
            g_string_append_c(out, '\\');
        if (character == '\n' || character == '\t')
            g_string_append(out, character == '\n' ? "\\n" : "\\t");
        else if (character == ' ' || is_visible(character))
            g_string_append_unichar(out, character);
        else
            g_string_append_printf(out, character > 0xffff ? "\\U%08x" : "\\u%04x", character);
    }
    g_string_append_c(out, '"');
}

void yaml_append_members(GString *out, const Node *map)
{
    EACH(const Node, item, map->items) {
        g_string_append(out, item_index ? ", " : "");
        if (map->kind == NODE_MAP) {
            append_scalar(out, item->key, true);
            g_string_append(out, ": ");
        }
        yaml_append_value(out, item, true);
    }
}

void yaml_append_value(GString *out, const Node *node, bool in_braces)
{
    if (node->kind == NODE_SCALAR) {
        append_scalar(out, node->text, in_braces);
        return;
    }
    g_string_append_c(out, node->kind == NODE_MAP ? '{' : '[');
    yaml_append_members(out, node);
    g_string_append_c(out, node->kind == NODE_MAP ? '}' : ']');
}

static void append_comment(GString *out, const char *comment, int indent)
{
    g_autofree char *valid = g_utf8_make_valid(comment, -1);
    g_auto(GStrv) lines = g_strsplit(valid, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_string_append_printf(out, "%*s# ", indent, "");
        for (const char *at = *line; *at; at = g_utf8_next_char(at))
            g_string_append_unichar(out, is_visible(g_utf8_get_char(at)) ? g_utf8_get_char(at) : ' ');
        g_string_append_c(out, '\n');
    }
}

void yaml_append_block(GString *out, const Node *map, int indent)
{
    EACH(const Node, member, map->items) {
        g_string_append_printf(out, "%*s", indent, "");
        append_scalar(out, member->key, false);
        bool is_block = member->kind == NODE_MAP && !member->in_braces && member->items->len;
        g_string_append(out, is_block ? ":" : ": ");
        if (!is_block)
            yaml_append_value(out, member, false);
        g_string_append_c(out, '\n');
        if (member->comment)
            append_comment(out, member->comment, indent + 2);
        if (is_block)
            yaml_append_block(out, member, indent + 2);
    }
}
