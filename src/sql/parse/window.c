#include "sql/parse/parser.h"

#include <string.h>

/* Where an end of a frame lies, in the order in which two ends must come. */
typedef enum { END_FIRST, END_BEFORE, END_CURRENT, END_AFTER, END_LAST } FrameEnd;

static bool is_distance(const char *text)
{
    return *text && strlen(text) < 10 && !text[strspn(text, "0123456789")];
}

/* A whole number, or under RANGE a count of days as INTERVAL '7' DAY. */
static const char *take_distance(Parser *parser, bool range)
{
    const Token *first = parser->at;
    if (range && token_reads(first, "interval") && is_distance(first[1].text) && token_reads(first + 2, "day")) {
        parser->at += 3;
        return first[1].text;
    }
    if (first->kind != TOKEN_NUMBER || !is_distance(first->text))
        return fail_expecting(parser, "a whole number, UNBOUNDED or CURRENT ROW");
    return (parser->at++)->text;
}

static const char *parse_frame_end(Parser *parser, bool range, FrameEnd *end)
{
    *end = END_CURRENT;
    if (accept_token(parser, "current"))
        return expect_token(parser, "row") ? "CURRENT ROW" : NULL;
    bool unbounded = accept_token(parser, "unbounded");
    const char *distance = unbounded ? "UNBOUNDED" : take_distance(parser, range);
    bool before = accept_token(parser, "preceding");
    if (!distance || (!before && !accept_token(parser, "following")))
        return fail_expecting(parser, "PRECEDING or FOLLOWING");
    *end = unbounded ? (before ? END_FIRST : END_LAST) : (before ? END_BEFORE : END_AFTER);
    return arena_printf(parser->arena, "%s %s", distance, before ? "PRECEDING" : "FOLLOWING");
}

static const Frame *parse_frame(Parser *parser)
{
    const Token *unit = parser->at++;
    bool range = token_reads(unit, "range");
    bool between = accept_token(parser, "between");
    FrameEnd first = END_CURRENT;
    FrameEnd last = END_CURRENT;
    const char *from = parse_frame_end(parser, range, &first);
    const char *to = !between                              ? "CURRENT ROW"
                     : from && expect_token(parser, "and") ? parse_frame_end(parser, range, &last)
                                                           : NULL;
    if (!from || !to)
        return NULL;
    if (first > last || first == END_LAST || last == END_FIRST) {
        fail_at(&parser->error, unit->place, "the frame ends before it starts");
        return NULL;
    }
    Frame frame = {
        .by_groups = token_reads(unit, "groups"),
        .by_value = range && (first == END_BEFORE || first == END_AFTER || last == END_BEFORE || last == END_AFTER),
    };
    frame.sql = arena_printf(parser->arena, "%s BETWEEN %s AND %s",
                             range             ? "RANGE"
                             : frame.by_groups ? "GROUPS"
                                               : "ROWS",
                             from, to);
    return ARENA_COPY(parser->arena, Frame, &frame);
}

const Expr *parse_window(Parser *parser, const Expr *call)
{
    static const char *const units[] = {"rows", "range", "groups", NULL};
    Expr window = {.kind = EXPR_OVER, .place = call->place};
    GPtrArray *args = LIST_OF(parser->arena, call);
    if (!expect_token(parser, "(") ||
        (accept_token(parser, "partition") && !(expect_token(parser, "by") && parse_list(parser, args))) ||
        (accept_token(parser, "order") && !(expect_token(parser, "by") && parse_order_list(parser, args))) ||
        (token_in(parser->at, units) && !(window.detail = parse_frame(parser))))
        return NULL;
    return expect_token(parser, ")") ? expr_with(parser->arena, window, args) : NULL;
}
