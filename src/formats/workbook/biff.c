#include "formats/workbook/biff.h"

enum { RECORD_CONTINUE = 0x3C, RECORD_HEAD = 4 };
enum { STRING_WIDE = 1, STRING_PHONETIC = 4, STRING_RICH = 8 };

bool biff_next(Biff *biff)
{
    if (biff->damaged || biff->next > biff->stream.length || biff->stream.length - biff->next < RECORD_HEAD)
        return false;
    const char *head = biff->stream.data + biff->next;
    size_t length = little_16(head + 2);
    if (biff->stream.length - biff->next - RECORD_HEAD < length)
        return false;
    biff->type = little_16(head);
    biff->at = head + RECORD_HEAD;
    biff->end = biff->at + length;
    biff->next += RECORD_HEAD + length;
    return true;
}

static bool has_more(Biff *biff)
{
    while (biff->at == biff->end && !biff->damaged)
        biff->damaged = !biff_next(biff) || biff->type != RECORD_CONTINUE;
    return !biff->damaged;
}

uint32_t biff_number(Biff *biff, size_t bytes)
{
    uint32_t number = 0;
    for (size_t i = 0; i < bytes && has_more(biff); i++)
        number |= (uint32_t)(uint8_t)*biff->at++ << (8 * i);
    return number;
}

double biff_double(Biff *biff)
{
    uint64_t bits = biff_number(biff, 4);
    bits |= (uint64_t)biff_number(biff, 4) << 32;
    double number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

void biff_skip(Biff *biff, size_t bytes)
{
    while (bytes && has_more(biff)) {
        size_t step = MIN(bytes, (size_t)(biff->end - biff->at));
        biff->at += step;
        bytes -= step;
    }
}

/* Each record that continues a string says anew how wide its characters are. */
static void read_unicode(Biff *biff, size_t length, GString *out)
{
    uint32_t flags = !length && biff->at == biff->end ? 0 : biff_number(biff, 1);
    size_t trailer = flags & STRING_RICH ? 4 * biff_number(biff, 2) : 0;
    trailer += flags & STRING_PHONETIC ? biff_number(biff, 4) : 0;
    gunichar high = 0;
    for (size_t i = 0; i < length && !biff->damaged; i++) {
        if (biff->at == biff->end)
            flags = biff_number(biff, 1);
        gunichar unit = biff_number(biff, flags & STRING_WIDE ? 2 : 1);
        bool is_high = unit >= 0xD800 && unit < 0xDC00, is_low = unit >= 0xDC00 && unit < 0xE000;
        if (high && is_low)
            g_string_append_unichar(out, 0x10000 + ((high - 0xD800) << 10) + (unit - 0xDC00));
        else if (high || is_low || (is_high && i + 1 == length))
            g_string_append_unichar(out, 0xFFFD);
        if (!is_high && !is_low)
            g_string_append_unichar(out, unit);
        high = is_high ? unit : 0;
    }
    biff_skip(biff, trailer);
}

static void read_bytes(Biff *biff, size_t length, GString *out)
{
    for (size_t i = 0; i < length && !biff->damaged; i++)
        g_string_append_c(out, (char)biff_number(biff, 1));
    gsize size;
    g_autofree char *text = g_convert(out->str, (gssize)out->len, "UTF-8", biff->code_page, NULL, &size, NULL);
    g_string_truncate(out, 0);
    if (text)
        g_string_append_len(out, text, (gssize)size);
    else
        biff->damaged = true;
}

void biff_string(Biff *biff, size_t length_bytes, GString *out)
{
    size_t length = biff_number(biff, length_bytes);
    g_string_truncate(out, 0);
    if (biff->unicode)
        read_unicode(biff, length, out);
    else
        read_bytes(biff, length, out);
}
