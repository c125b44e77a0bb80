#include "fields.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { NUMBER_SIZE = 32 };

void mg_put_integer(FILE *out, int64_t number)
{
    char text[NUMBER_SIZE], *end = text + sizeof text, *at = end;
    uint64_t rest = number < 0 ? -(uint64_t)number : (uint64_t)number;
    do
        *--at = (char)('0' + rest % 10);
    while (rest /= 10);
    if (number < 0)
        *--at = '-';
    fwrite_unlocked(at, 1, (size_t)(end - at), out);
}

/* Nine digits always read back as the same float, and seventeen as the same double. Fifteen come
 * first, so that a distance of 0.3 does not print as 0.29999999999999999. */
void mg_put_real(FILE *out, mg_output_format format, double number, bool single)
{
    char text[NUMBER_SIZE];
    if (fabs(number) < 1e9 && number == (double)(int64_t)number) {
        mg_put_integer(out, (int64_t)number);
        return;
    }
    strfromd(text, sizeof text, single ? "%.9g" : "%.15g", number);
    if (!single && strtod(text, NULL) != number)
        strfromd(text, sizeof text, "%.17g", number);
    fputs_unlocked(format == MG_JSON && !isfinite(number) ? "null" : text, out);
}

/* The length of the valid UTF-8 sequence that starts here, or 0. */
static size_t utf8_length(const unsigned char *text)
{
    const unsigned char lead = text[0];
    if (lead < 0x80)
        return 1;
    if (lead < 0xc2 || lead > 0xf4)
        return 0;
    /* The second byte's range rules out overlong forms, surrogates and codes beyond U+10FFFF. */
    const unsigned char least = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
    const unsigned char most = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
    if (text[1] < least || text[1] > most)
        return 0;
    const size_t length = 2 + (lead >= 0xe0) + (lead >= 0xf0);
    for (size_t i = 2; i < length; i++)
        if ((text[i] & 0xc0) != 0x80)
            return 0;
    return length;
}

/* CSV and JSON must be UTF-8, so there a byte that is not is taken for Latin-1. The reader has
 * refused names with control codes. */
static void put_escaped(FILE *out, mg_output_format format, const char *name)
{
    for (const unsigned char *c = (const unsigned char *)name; *c;) {
        if (*c == '"' || (*c == '\\' && format == MG_JSON))
            putc_unlocked(format == MG_JSON ? '\\' : '"', out);
        size_t length = format == MG_TSV ? 1 : utf8_length(c);
        if (length == 0) {
            putc_unlocked(0xc0 | *c >> 6, out);
            putc_unlocked(0x80 | (*c++ & 0x3f), out);
        }
        while (length-- > 0)
            putc_unlocked(*c++, out);
    }
}

/* Apostrophes before the sign count too, so that removing one always gives the name back. */
static bool is_formula(const char *name)
{
    name += strspn(name, "'");
    return *name && strchr("=+-@", *name);
}

bool mg_put_name(FILE *out, mg_output_format format, const char *name)
{
    if (format == MG_TSV && *name != '#' && *name != '"') {
        fputs_unlocked(name, out);
        return false;
    }
    /* Where the decimal mark is a comma, spreadsheets split CSV at semicolons. */
    const bool quoted = format != MG_CSV || strpbrk(name, ",;\"#");
    const bool defused = format == MG_CSV && is_formula(name);
    if (quoted)
        putc_unlocked('"', out);
    if (defused)
        putc_unlocked('\'', out);
    put_escaped(out, format, name);
    if (quoted)
        putc_unlocked('"', out);
    return defused;
}
