#include "import/layout.h"

#include "import/passwords.h"
#include "project/yaml_write.h"

enum { LINE_WIDTH = 110, MOST_IN_BRACES = 4 };

typedef struct {
    GString *out;
    Place place;
    size_t counted; /* the lines before this byte are in `place` */
} Layout;

static void set_place(Layout *layout, Node *node)
{
    for (; layout->counted < layout->out->len; layout->counted++)
        layout->place.line += layout->out->str[layout->counted] == '\n';
    node->place = layout->place;
}

static bool is_printable(const char *text, const char *also)
{
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (!strchr(also, *at) && (!g_unichar_isprint(character) || (character != ' ' && g_unichar_isspace(character))))
            return false;
    }
    return true;
}

static bool can_be_plain(const char *text, bool in_braces)
{
    return *text && (!strchr("-?:,[]{}#&*!|>'\"%@`~ ", *text) || (*text == '-' && g_ascii_isdigit(text[1]))) &&
           !strchr(": ", text[strlen(text) - 1]) && !strstr(text, ": ") && !strstr(text, " #") &&
           !(in_braces && strpbrk(text, ",[]{}?:")) && !name_equal(text, "null") && is_printable(text, "");
}

static void append_scalar(GString *out, const char *text, bool in_braces)
{
    if (can_be_plain(text, in_braces))
        g_string_append(out, text);
    else if (name_equal(text, "null"))
        g_string_append_printf(out, "\"%s\"", text);
    else if (strpbrk(text, "\"\\") && !strchr(text, '\'') && is_printable(text, ""))
        g_string_append_printf(out, "'%s'", text);
    else
        yaml_append_value(out, &(Node){.kind = NODE_SCALAR, .text = text}, true);
}

static void append_in_braces(Layout *layout, Node *node)
{
    set_place(layout, node);
    if (node->kind == NODE_SCALAR) {
        append_scalar(layout->out, node->text, true);
        return;
    }
    g_string_append_c(layout->out, node->kind == NODE_MAP ? '{' : '[');
    EACH(Node, item, node->items) {
        g_string_append(layout->out, item_index ? ", " : "");
        if (node->kind == NODE_MAP) {
            append_scalar(layout->out, item->key, true);
            g_string_append(layout->out, ": ");
        }
        append_in_braces(layout, item);
    }
    g_string_append_c(layout->out, node->kind == NODE_MAP ? '}' : ']');
}

/* Maps of the user's own names grow, so they get a line for each. */
static bool is_collection(const Node *map)
{
    static const char *const keys[] = {"attributes", "columns", "references", "conditions", "tasks", "branches", NULL};
    return map->key && g_strv_contains(keys, map->key);
}

static bool suits_braces(const Node *node)
{
    if (node->kind == NODE_SCALAR)
        return !strchr(node->text, '\n') && g_strcmp0(node->key, NOT_CONVERTED_KEY) != 0 &&
               g_strcmp0(node->key, "sql") != 0;
    if (node->kind == NODE_MAP && (node->items->len > MOST_IN_BRACES || is_collection(node)))
        return false;
    EACH(const Node, item, node->items)
        if (!suits_braces(item) || item->kind == NODE_MAP)
            return false;
    return true;
}

static bool try_braces(Layout *layout, Node *node, size_t line_start)
{
    size_t start = layout->out->len;
    if (!suits_braces(node))
        return false;
    append_in_braces(layout, node);
    if (layout->out->len - line_start <= LINE_WIDTH)
        return true;
    g_string_truncate(layout->out, start);
    layout->counted = start;
    return false;
}

static void append_text(Layout *layout, const Node *node, int indent)
{
    const char *text = node->text;
    if (!strchr(text, '\n') || g_ascii_isspace(*text) || g_ascii_isspace(text[strlen(text) - 1]) ||
        !is_printable(text, "\n\t")) {
        append_scalar(layout->out, text, false);
        return;
    }
    g_string_append(layout->out, g_strcmp0(node->key, "sql") == 0 ? "|" : "|-");
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++)
        g_string_append_printf(layout->out, "\n%*s%s", **line ? indent : 0, "", *line);
}

/* The first line of the block has been begun. */
static void append_block(Layout *layout, Node *parent, int indent)
{
    GString *out = layout->out;
    EACH(Node, node, parent->items) {
        if (node_index)
            g_string_append_printf(out, "%s\n%*s", g_strcmp0(parent->key, "tasks") == 0 ? "\n" : "", indent, "");
        size_t line_start = out->len - (size_t)indent;
        if (parent->kind == NODE_MAP)
            append_scalar(out, node->key, false);
        g_string_append(out, parent->kind == NODE_MAP ? ": " : "- ");
        set_place(layout, node);
        if (node->kind == NODE_SCALAR) {
            append_text(layout, node, indent + 2);
        } else if ((!indent && node->kind == NODE_MAP) || !try_braces(layout, node, line_start)) {
            if (parent->kind == NODE_MAP) {
                layout->counted = g_string_truncate(out, out->len - 1)->len;
                g_string_append_printf(out, "\n%*s", indent + 2, "");
            }
            append_block(layout, node, indent + 2);
        }
    }
}

void layout_prune(Node *node)
{
    guint kept = 0;
    EACH(Node, item, node->items) {
        layout_prune(item);
        if (item->kind == NODE_SCALAR || item->items->len)
            node->items->pdata[kept++] = item;
    }
    if (node->items)
        g_ptr_array_set_size(node->items, (int)kept);
}

static bool nodes_equal(const Node *a, const Node *b)
{
    if (a->kind != b->kind || list_length(a->items) != list_length(b->items) ||
        (a->kind == NODE_SCALAR && !g_str_equal(a->text, b->text)))
        return false;
    EACH(const Node, item, a->items) {
        const Node *other = a->kind == NODE_MAP ? node_get(b, item->key) : b->items->pdata[item_index];
        if (!other || !nodes_equal(item, other))
            return false;
    }
    return true;
}

bool layout_same(Node *a, Node *b)
{
    layout_prune(a);
    layout_prune(b);
    return nodes_equal(a, b);
}

static void clean_prose(Importer *importer, Node *node)
{
    if (node->kind == NODE_SCALAR && (name_equal(node->key, "description") || name_equal(node->key, NOT_CONVERTED_KEY)))
        node->text = prose_without_passwords(importer, node->text);
    EACH(Node, item, node->items)
        clean_prose(importer, item);
}

const char *layout_document(Importer *importer, Node *root, const char *file)
{
    Layout layout = {arena_string(importer->arena), {file, 1, 1}, 0};
    layout_prune(root);
    clean_prose(importer, root);
    set_place(&layout, root);
    append_block(&layout, root, 0);
    return g_string_append_c(layout.out, '\n')->str;
}
