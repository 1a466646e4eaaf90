#include "base/convert/date_mask.h"
#include "sql/masks.h"

/* FM and FX ask for what is done anyway. */
static const char *without_mode(const char *mask)
{
    while (g_ascii_strncasecmp(mask, "FM", 2) == 0 || g_ascii_strncasecmp(mask, "FX", 2) == 0)
        mask += 2;
    return mask;
}

bool reading_mask_check(const char *mask, bool *has_time, GError **error)
{
    MaskPart part;
    for (MaskReader reader = {.at = without_mode(mask)}; mask_next_part(&reader, &part);) {
        if (part.kind == PART_LITERAL && !reader.quote && g_ascii_isalpha(*part.letters)) {
            fail(error, "the date mask '%s' has no element that can be read at '%s'", mask, part.letters);
            return error_hint(error, "put other text in double quotes");
        }
    }
    *has_time = mask_has(mask, PART_HOUR) || mask_has(mask, PART_MINUTE) || mask_has(mask, PART_SECOND) ||
                mask_has(mask, PART_FRACTION) || mask_has(mask, PART_OFFSET);
    return mask_has(mask, PART_YEAR) || mask_has(mask, PART_SHORT_YEAR) ||
           fail(error, "the date mask '%s' has no year", mask);
}

static Text without_spaces(Text text)
{
    while (text.length > 0 && *text.data == ' ')
        text = (Text){text.data + 1, text.length - 1};
    while (text.length > 0 && text.data[text.length - 1] == ' ')
        text.length--;
    return text;
}

/* The length of the mask's start that gives a whole date. As in Oracle, a text may leave out the time behind it. */
static size_t date_length(const char *mask)
{
    bool year = false;
    bool month = false;
    bool day = false;
    MaskReader reader = {.at = mask};
    for (MaskPart part; !(year && month && day) && mask_next_part(&reader, &part);) {
        year |= part.kind == PART_YEAR || part.kind == PART_SHORT_YEAR;
        month |= part.kind == PART_MONTH || part.kind == PART_MONTH_NAME;
        day |= part.kind == PART_DAY;
    }
    return (size_t)(reader.at - mask);
}

static bool parse_masked(Text text, const char *mask, Moment *moment)
{
    if (moment_parse_masked(text, mask, moment))
        return true;
    g_autofree char *date_mask = g_strndup(mask, date_length(mask));
    return moment_parse_masked(text, date_mask, moment);
}

bool date_from_masked(GString *out, Text text, const char *mask, Type type, GError **error)
{
    Moment moment;
    int64_t cell = 0;
    uint64_t valid = 1;
    Vector vector = {.type = type, .values = &cell, .valid = &valid};
    if (parse_masked(without_spaces(text), without_mode(mask), &moment) && moment.has_date &&
        !moment_from_micros(&vector, 0, moment_to_micros(&moment), false)) {
        value_append_text(out, &vector, 0);
        return true;
    }
    g_autoptr(GString) value = g_string_new(NULL);
    text_append_excerpt(value, text);
    return fail(error, "%s is not a date of the form %s", value->str, mask);
}

/* The parts that servers read as moment_parse_masked() does, once a pattern has vouched for the text. */
typedef struct {
    const char *letters;
    MaskPartKind kind;
    const char *full;  /* where it touches another part */
    const char *loose; /* elsewhere */
} ReadablePart;

static const ReadablePart *readable(const MaskPart *part)
{
    static const ReadablePart parts[] = {
        {"YYYY", PART_YEAR, "(?!0000)[0-9]{4}", "(?!0000)[0-9]{4}"},
        {"MM", PART_MONTH, "0[1-9]|1[0-2]", "0?[1-9]|1[0-2]"},
        {"DD", PART_DAY, "0[1-9]|[12][0-9]|3[01]", "0?[1-9]|[12][0-9]|3[01]"},
        {"HH24", PART_HOUR, "[01][0-9]|2[0-3]", "[01]?[0-9]|2[0-3]"},
        {"MI", PART_MINUTE, "[0-5][0-9]", "[0-5]?[0-9]"},
        {"SS", PART_SECOND, "[0-5][0-9]", "[0-5]?[0-9]"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        if (part->kind == parts[i].kind &&
            g_ascii_strncasecmp(part->letters, parts[i].letters, strlen(parts[i].letters)) == 0)
            return &parts[i];
    return NULL;
}

bool reading_mask_translate(Arena *arena, const Dialect *dialect, const char *mask, const char **native,
                            const char **pattern)
{
    const unsigned whole_date = 1U << PART_YEAR | 1U << PART_MONTH | 1U << PART_DAY;
    GString *letters = arena_string(arena);
    GString *shape = arena_string(arena);
    unsigned seen = 0;
    MaskPart part;
    mask = without_mode(mask);
    const char *time = mask + date_length(mask);
    for (MaskReader reader = {.at = mask}; mask_next_part(&reader, &part);) {
        if (part.letters == time)
            g_string_append(shape, "(?:");
        if (part.kind == PART_LITERAL && strchr(PLAIN_MASK_SIGNS, *part.letters) && part.letters > mask && *reader.at) {
            g_string_append_c(letters, *part.letters);
            g_string_append_printf(shape, "[%c]", *part.letters);
            continue;
        }
        const ReadablePart *known = readable(&part);
        const char *own = known ? dialect_text(dialect, arena_printf(arena, "masks.read.%s", known->letters)) : NULL;
        if (!own || (seen & 1U << part.kind))
            return false;
        seen |= 1U << part.kind;
        bool touches = mask_part_touches(mask, &reader, &part);
        g_string_append(letters, own);
        g_string_append_printf(shape, "(?:%s)", touches ? known->full : known->loose);
    }
    g_string_append(shape, *time ? ")?" : "");
    *native = letters->str;
    *pattern = dialect_fill(arena, dialect, "patterns.anchored",
                            (const char *[]){arena_printf(arena, " *%s *", shape->str), NULL});
    return (seen & whole_date) == whole_date && !strpbrk(mask, "\"'");
}
