/* Reads SQL into pieces, and respells its names, strings and calls. */
#include "import/sql_pieces.h"

#include "sql/expr.h"
#include "sql/scan.h"
#include "sql/signature.h"

enum { MOST_DEPTH = 100, SHORT_EXPRESSION = 100, MOST_BYTES = 1 << 20 };

static const Syntax SYNTAX = {.name_quotes = "\"", .string_quotes = "'"};

#define KEYWORDS                                                                                                       \
    "^(?:and|or|not|in|is|like|between|escape|when|then|else|end|as|by|from|where|select|distinct|all|any|some|"       \
    "exists|on|join|using|having|group|order|partition|union|intersect|minus|except|set|values|into|asc|desc|"         \
    "nulls|with|both|leading|trailing|for|prior)$"
/* These give '' elsewhere, and NULL on Oracle. */
#define EMPTYING "^(?:[lr]?trim|substr|replace|translate|regexp_replace|regexp_substr|[lr]pad|concat)$"

static bool rewrites(const Rewriter *rewriter)
{
    return rewriter->scope->oracle;
}

static const char *take(Rewriter *rewriter, const char *end)
{
    const char *text = arena_strndup(rewriter->importer->arena, rewriter->at, (size_t)(end - rewriter->at));
    rewriter->at = end;
    return text;
}

static const char *read_space(Rewriter *rewriter)
{
    const char *end = rewriter->at;
    while (*end) {
        Span span = scan_span(&SYNTAX, rewriter->start, end);
        if (span.kind != SPAN_COMMENT && !g_ascii_isspace(*end))
            break;
        end = span.end;
    }
    if (end == rewriter->at)
        return "";
    const char *space = take(rewriter, end);
    return rewriter->keep_lines || strstr(space, "--") || strstr(space, "/*") ? space : " ";
}

static Piece *read_piece(Rewriter *rewriter, Piece *previous);

/* Reads up to `closer`, which becomes the last piece, or to the end. */
static GPtrArray *read_pieces(Rewriter *rewriter, const char *closer)
{
    GPtrArray *pieces = arena_list(rewriter->importer->arena);
    bool was_in_subquery = rewriter->in_subquery;
    if (++rewriter->depth > MOST_DEPTH) {
        needs_person(rewriter->importer, "its SQL nests deeper than the limit of %d", MOST_DEPTH);
        rewriter->at += strlen(rewriter->at);
    }
    while (*rewriter->at) {
        Piece *piece = read_piece(rewriter, piece_at(pieces, pieces->len - 1));
        if (!piece)
            continue;
        list_add(pieces, piece);
        if (reads(piece, "select") && !rewriter->native) {
            note(rewriter->importer, "a subquery goes to the server as it is, with the names of its tables");
            rewriter->in_subquery = true;
        }
        if (closer && reads(piece, closer))
            break;
    }
    pieces = rewrites(rewriter) ? with_concat(rewriter, pieces) : pieces;
    if (rewriter->scope->cuts_fractions && is_translated(rewriter))
        pieces = with_whole_division(rewriter, pieces);
    rewriter->in_subquery = was_in_subquery;
    rewriter->depth--;
    return pieces;
}

static const char *enclosed(Rewriter *rewriter, const char *opener, const GPtrArray *pieces)
{
    const char *space = pieces->len && !strpbrk(piece_at(pieces, 0)->space, "-/") ? piece_at(pieces, 0)->space : "";
    if (!rewriter->keep_lines && g_str_has_suffix(opener, "(") && pieces->len) {
        Piece *closer = piece_at(pieces, pieces->len - 1);
        closer->space = g_str_equal(closer->space, " ") ? "" : closer->space;
        space = "";
    }
    return arena_printf(rewriter->importer->arena, "%s%s%s", opener, space,
                        pieces_text(rewriter, pieces, 0, pieces->len));
}

static void check_function(Rewriter *rewriter, const char *name)
{
    Importer *importer = rewriter->importer;
    const char *why_not = g_hash_table_lookup(importer->functions, name);
    if (why_not && *why_not)
        needs_person(importer, "it calls the user function %s, %s", name, why_not);
    else if (why_not && !is_translated(rewriter))
        needs_person(importer, "it calls the user function %s in native SQL: write its body there", name);
    else if (!why_not && !rewriter->native && !function_find(name) &&
             !matches(importer, name, "^(?:cast|over|keep|varchar2?|number|numeric|decimal|char|extract|if)$"))
        note(importer, "%s() goes to the server as it is, so the server must have that function", name);
}

static OperandKind kind_of_type(const Rewriter *rewriter, const char *type)
{
    Importer *importer = rewriter->importer;
    if (matches(importer, type, "^(?:(?:tiny|small|big)?int|integer)$") ||
        (rewrites(rewriter) && matches(importer, type, "^(?:decimal|number|numeric)\\(\\d+(?:, ?0)?\\)")))
        return OPERAND_WHOLE;
    if (matches(importer, type, "^(?:decimal|number|numeric|real|double|float)"))
        return OPERAND_FRACTION;
    return matches(importer, type, "^(?:timestamp|date)") ? OPERAND_DATE : OPERAND_UNKNOWN;
}

/* The last of the arguments is the closing bracket. */
static guint argument_end(const GPtrArray *arguments, guint from)
{
    while (from + 1 < arguments->len && !reads(arguments->pdata[from], ",") && !reads(arguments->pdata[from], "as"))
        from++;
    return from;
}

static OperandKind kind_of_call(const Rewriter *rewriter, const char *name, const GPtrArray *arguments)
{
    Importer *importer = rewriter->importer;
    if (matches(importer, name, "^(?:count|length|instr|year|month|day)$"))
        return OPERAND_WHOLE;
    if (matches(importer, name, "^(?:to_date|to_timestamp|add_months|last_day|next_day)$"))
        return OPERAND_DATE;
    if (rewrites(rewriter) && matches(importer, name, "^(?:avg|to_number|months_between|power)$"))
        return OPERAND_FRACTION;
    /* Its first result decides. */
    guint result = argument_end(arguments, argument_end(arguments, 0) + 1) + 1;
    if (name_equal(name, "decode") && result < arguments->len)
        return kind_of_pieces(arguments, result, argument_end(arguments, result));
    if (name_equal(name, "cast") && arguments->len > 1)
        return kind_of_type(rewriter, piece_at(arguments, arguments->len - 2)->text);
    return matches(importer, name, "^(?:sum|min|max|abs|mod|round|trunc|nvl|coalesce|nullif|greatest|least)$")
               ? kind_of_pieces(arguments, 0, arguments->len)
               : OPERAND_UNKNOWN;
}

static void print_argument(Rewriter *rewriter, const GPtrArray *arguments, guint from)
{
    guint end = argument_end(arguments, from);
    const char *text =
        printed_by_oracle(rewriter, pieces_text(rewriter, arguments, from, end), kind_of_pieces(arguments, from, end));
    for (guint i = from; text && i < end; i++)
        *piece_at(arguments, i) = (Piece){i > from || !from ? "" : " ", i > from ? "" : text, .is_operand = true};
}

/* Oracle turned numbers and dates into text for these, and to_date turned that back. NULL where the call can stay. */
static const char *call_through_text(Rewriter *rewriter, const char *name, const GPtrArray *arguments)
{
    Importer *importer = rewriter->importer;
    guint end = argument_end(arguments, 0);
    OperandKind kind = kind_of_pieces(arguments, 0, end);
    const char *first = pieces_text(rewriter, arguments, 0, end);
    bool is_alone = end + 1 == arguments->len;
    if (name_equal(name, "to_date") && kind == OPERAND_DATE)
        return is_alone ? arena_printf(importer->arena, "trunc(%s)", first) : printed_by_oracle(rewriter, first, kind);
    if (name_equal(name, "to_char") && is_alone)
        return printed_by_oracle(rewriter, first, kind);
    const Piece *type = name_equal(name, "cast") ? piece_at(arguments, end + 1) : NULL;
    if (matches(importer, name, EMPTYING "|^(?:length|instr|upper|lower|listagg)$") ||
        (type && matches(importer, type->text, "char")))
        print_argument(rewriter, arguments, 0);
    if (name_equal(name, "concat") && !is_alone)
        print_argument(rewriter, arguments, end + 1);
    return NULL;
}

static void read_call(Rewriter *rewriter, Piece *piece, const char *name)
{
    Importer *importer = rewriter->importer;
    rewriter->at = strchr(rewriter->at, '(') + 1;
    GPtrArray *arguments = read_pieces(rewriter, ")");
    Piece *first = piece_at(arguments, 0);
    bool empties = rewrites(rewriter) && matches(importer, name, EMPTYING);
    check_function(rewriter, name);
    if (empties && first && first->bare && !g_str_has_suffix(name, "pad") && !g_str_has_prefix(name, "regexp"))
        first->text = first->bare;
    /* To these, Oracle's NULL is what '' is elsewhere. */
    EACH(Piece, argument, matches(importer, name, "^(?:(?:regexp_)?replace|listagg)$") ? arguments : NULL)
        argument->text = argument->was_empty ? "''" : argument->text;
    if (rewriter->native && name_equal(name, "nvl") && first &&
        matches(importer, first->text, "^(?:min|max|sum|count)\\("))
        piece->text = "coalesce";
    piece->kind = kind_of_call(rewriter, name, arguments);
    const char *other =
        rewrites(rewriter) && is_translated(rewriter) ? call_through_text(rewriter, name, arguments) : NULL;
    Piece *type = name_equal(name, "cast") ? piece_at(arguments, arguments->len - 2) : NULL;
    if (rewrites(rewriter) && !rewriter->native && reads(type, "date"))
        type->text = "timestamp";
    piece->text = other ? other : enclosed(rewriter, arena_printf(importer->arena, "%s(", piece->text), arguments);
    if (empties && !g_str_has_suffix(name, "pad"))
        may_be_empty(rewriter, piece);
}

static const char *word_end(const char *at)
{
    while (is_name_byte(*at) || *at == '#')
        at++;
    return at;
}

static const char *read_name_part(Rewriter *rewriter)
{
    bool quoted = *rewriter->at == '"';
    return take(rewriter, quoted ? scan_span(&SYNTAX, rewriter->start, rewriter->at).end : word_end(rewriter->at));
}

static const char *respelled(Rewriter *rewriter, const char *part)
{
    if (rewriter->native || *part == '"')
        return part;
    const char *lower = arena_own(rewriter->importer->arena, g_ascii_strdown(part, -1), g_free);
    return strchr(part, '#') ? spelled_name(rewriter->importer, part) : lower;
}

static void read_attribute(Rewriter *rewriter, Piece *piece, const Alias *alias, const char *part)
{
    Importer *importer = rewriter->importer;
    const char *name = respelled(rewriter, part);
    piece->text = alias->name ? arena_printf(importer->arena, "%s.%s", alias->name, name) : name;
    list_add(rewriter->result.aliases, or_else(alias->name, ""));
    const char *ahead = rewriter->at + strspn(rewriter->at, " \t\n");
    if (g_str_has_prefix(ahead, "(+)")) {
        rewriter->at = ahead + strlen("(+)");
        list_add(rewriter->result.optional, or_else(alias->name, ""));
    }
    const char *type = datastore_type(alias->datastore, stored_name(importer, part));
    piece->kind = kind_of_type(rewriter, type);
    if (rewrites(rewriter) && matches(importer, type, "^(?:varchar|text)") && alias->datastore->has_empty_text)
        may_be_empty(rewriter, piece);
}

static void read_word(Rewriter *rewriter, Piece *piece, const char *word)
{
    Importer *importer = rewriter->importer;
    if (name_equal(word, "case")) {
        piece->text = enclosed(rewriter, piece->text, read_pieces(rewriter, "end"));
    } else if (matches(importer, word, "^(?:date|timestamp)$") && rewriter->at[strspn(rewriter->at, " ")] == '\'') {
        rewriter->at = strchr(rewriter->at, '\'');
        piece->text = arena_printf(importer->arena, "%s %s", piece->text,
                                   take(rewriter, scan_span(&SYNTAX, rewriter->start, rewriter->at).end));
    } else if (is_translated(rewriter) && rewrites(rewriter)) {
        if (matches(importer, word, "^(?:rownum|rowid|user|level)$"))
            needs_person(importer, "Oracle's %s has no counterpart in a mapping", word);
        piece->text = name_equal(word, "current_date") ? "sysdate" : piece->text;
        piece->kind = reads(piece, "sysdate") || reads(piece, "systimestamp") ? OPERAND_DATE : OPERAND_UNKNOWN;
    }
}

static void read_name(Rewriter *rewriter, Piece *piece)
{
    Importer *importer = rewriter->importer;
    GPtrArray *parts = LIST_OF(importer->arena, read_name_part(rewriter));
    while (*rewriter->at == '.' && (is_name_start(rewriter->at[1]) || rewriter->at[1] == '"')) {
        rewriter->at++;
        list_add(parts, read_name_part(rewriter));
    }
    GHashTable *aliases = parts->len == 2 ? rewriter->scope->aliases : NULL;
    const Alias *alias = aliases ? g_hash_table_lookup(aliases, stored_name(importer, parts->pdata[0])) : NULL;
    if (alias) {
        read_attribute(rewriter, piece, alias, parts->pdata[1]);
        return;
    }
    const char *last = parts->pdata[parts->len - 1];
    const char *owner = parts->len > 1 ? stored_name(importer, parts->pdata[parts->len - 2]) : NULL;
    EACH(const char, part, parts)
        parts->pdata[part_index] = (char *)respelled(rewriter, part);
    piece->text = arena_join(importer->arena, parts, ".");
    piece->is_operand = !matches(importer, piece->text, KEYWORDS);
    const char *ahead = rewriter->at + strspn(rewriter->at, " \t\n");
    if (!rewriter->native && owner && name_equal(last, "nextval")) {
        g_ptr_array_set_size(parts, (int)parts->len - 1);
        if (parts->len > 1 || !is_own_sequence(importer, owner))
            piece->text = database_sequence(importer, arena_join(importer->arena, parts, "."));
    } else if (piece->is_operand && *ahead == '(' && !g_str_has_prefix(ahead, "(+)") && !reads(piece, "case")) {
        read_call(rewriter, piece, arena_own(importer->arena, g_ascii_strdown(piece->text, -1), g_free));
    } else {
        read_word(rewriter, piece, piece->text);
    }
}

/* Oracle's q'[it's]'. */
static const char *read_alternative_string(Rewriter *rewriter)
{
    static const char openers[] = "([{<", closers[] = ")]}>";
    const char *body = rewriter->at + strlen("q'[");
    const char *opener = strchr(openers, body[-1]);
    const char *end = strstr(body, (char[]){opener ? closers[opener - openers] : body[-1], '\'', '\0'});
    rewriter->at = body;
    const char *text = take(rewriter, end ? end : body + strlen(body));
    rewriter->at += end ? 2 : 0;
    return spelled_string(rewriter->importer, text);
}

static void set_string(Rewriter *rewriter, Piece *piece, const char *text)
{
    bool is_empty = g_str_equal(text, "''");
    piece->text = is_empty && rewrites(rewriter) ? "null" : text;
    piece->was_empty = is_empty;
    /* A variable may have no text. */
    bool only_variable = matches(rewriter->importer, text, "^'(?:#\\w+)+'$");
    piece->is_filled = !is_empty && !only_variable;
    if (only_variable && rewrites(rewriter))
        may_be_empty(rewriter, piece);
}

static const char *number_end(const char *at)
{
    at += strspn(at, "0123456789.");
    const char *exponent = g_ascii_tolower(*at) == 'e' ? at + 1 + (at[1] == '+' || at[1] == '-') : "";
    return g_ascii_isdigit(*exponent) ? exponent + strspn(exponent, "0123456789") : at;
}

/* A window or an order belongs to the call before it. */
static bool extends(Rewriter *rewriter, const Piece *previous, const Piece *piece)
{
    return is_operand(previous) &&
           (matches(rewriter->importer, piece->text, "^(?:(?:over|keep)\\(|within$)") ||
            (reads(piece, "group") && g_str_has_suffix(previous->text, "within")) ||
            (*piece->text == '(' && matches(rewriter->importer, previous->text, "within\\s+group$")));
}

/* NULL where it has become part of `previous`. */
static Piece *read_piece(Rewriter *rewriter, Piece *previous)
{
    Piece *piece = ARENA_NEW(rewriter->importer->arena, Piece);
    *piece = (Piece){.space = read_space(rewriter), .is_operand = true};
    rewriter->at += !rewriter->native && g_ascii_strncasecmp(rewriter->at, "n'", 2) == 0;
    const char *at = rewriter->at;
    if (*at == '\'') {
        set_string(rewriter, piece, take(rewriter, scan_span(&SYNTAX, rewriter->start, at).end));
    } else if (rewrites(rewriter) && g_ascii_strncasecmp(at, "q'", 2) == 0 && g_ascii_isgraph(at[2])) {
        set_string(rewriter, piece, read_alternative_string(rewriter));
    } else if (is_name_start(*at) || *at == '"') {
        read_name(rewriter, piece);
    } else if ((*at == '#' || *at == ':') && is_name_start(at[1])) {
        piece->text = take(rewriter, word_end(at + 1));
    } else if (g_ascii_isdigit(*at) || (*at == '.' && g_ascii_isdigit(at[1]))) {
        piece->text = take(rewriter, number_end(at));
        piece->is_filled = true;
        piece->kind = strpbrk(piece->text, ".eE") ? OPERAND_FRACTION : OPERAND_WHOLE;
    } else if (*at == '(') {
        rewriter->at++;
        const GPtrArray *inner = read_pieces(rewriter, ")");
        piece->text = enclosed(rewriter, "(", inner);
        piece->kind = kind_of_pieces(inner, 0, inner->len);
    } else {
        piece->text = take(rewriter, at + (g_str_has_prefix(at, "||") ? 2 : *at != '\0'));
        piece->is_operand = false;
    }
    if (!extends(rewriter, previous, piece))
        return piece;
    previous->text = arena_printf(rewriter->importer->arena, "%s%s%s", previous->text, piece->space, piece->text);
    return NULL;
}

Converted sql_rewrite(Importer *importer, const SqlScope *scope, const char *text, bool native)
{
    Rewriter rewriter = {importer,
                         scope,
                         text,
                         text,
                         native,
                         native || strlen(text) > SHORT_EXPRESSION,
                         .result = {text, arena_list(importer->arena), arena_list(importer->arena)}};
    if (strlen(text) > MOST_BYTES) {
        needs_person(importer, "its SQL is longer than the limit of 1 MB");
        return rewriter.result;
    }
    GPtrArray *pieces = read_pieces(&rewriter, NULL);
    rewriter.result.text = g_strstrip((char *)pieces_text(&rewriter, pieces, 0, pieces->len));
    return rewriter.result;
}

SqlScope sql_scope(Importer *importer, GHashTable *aliases, const char *technology)
{
    return (SqlScope){
        aliases, name_equal(technology, "ORACLE"),
        matches(importer, technology,
                "^(?:POSTGRESQL|MICROSOFT_SQL_SERVER|SYBASE|IBM_DB2|TERADATA|HYPERSONIC|H2|DERBY|NETEZZA)")};
}

static const char *without_tags(Importer *importer, const char *text)
{
    text = replaced(importer, text, "'?<[%?]=\\s*(?:odi|snp)Ref\\.getSession\\(\\s*\"SESS_NO\"\\s*\\)\\s*[%?]>'?",
                    ":session_id");
    text = replaced(importer, text, "<[%?]=\\s*(?:odi|snp)Ref\\.getSchemaName\\([^%?]*[%?]>\\.(?=\\w+\\.nextval)", "");
    return replaced(importer, text,
                    "<[%?]=\\s*(?:odi|snp)Ref\\.getObjectName\\(\\s*(?:\"[LRA]\"\\s*,\\s*)?\"(\\w+)\"[^%?]*[%?]>"
                    "(?=\\.nextval)",
                    "\\1");
}

Converted sql_expression(Importer *importer, const SqlScope *scope, const char *text)
{
    text = with_variables(importer, without_tags(importer, text), true);
    if (matches(importer, text, "<([%?@$]).*\\1>")) {
        needs_person(importer, "an expression holds template code, which only a task may: use a variable");
        return (Converted){text, arena_list(importer->arena), arena_list(importer->arena)};
    }
    Converted converted = sql_rewrite(importer, scope, text, false);
    g_autoptr(Arena) scratch = arena_new();
    g_autoptr(GError) error = NULL;
    /* A variable outside quotes may stand for any piece of SQL. */
    if (!strchr(converted.text, '#') && !matches(importer, converted.text, "\\b(?:asc|desc|first|last)$") &&
        !expr_parse(scratch, converted.text, NOWHERE, NULL, &error))
        needs_person(importer, "Weir cannot read the expression %.60s: %.*s", converted.text,
                     (int)strcspn(error->message, "\n"), error->message);
    return converted;
}

const char *sql_value(Importer *importer, const SqlScope *scope, const char *text)
{
    if (!text)
        return NULL;
    Converted converted = sql_expression(importer, scope, text);
    if (converted.optional->len)
        needs_person(importer, "%s had a (+) outside a join: move that condition into the outer join",
                     (char *)converted.optional->pdata[0]);
    return converted.text;
}
