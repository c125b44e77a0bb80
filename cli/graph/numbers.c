#include "numbers.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DIGITS = 400, MAX_EXPONENT = 99999, EXACT_POWERS = 22 };

static const uint64_t EXACT_INTEGERS = UINT64_C(1) << 53;

/* The value is digits * 10^exponent. */
typedef struct {
    bool negative;
    int count, exponent;
    char mark;     /* the decimal mark that the spelling implies, or 0 */
    bool doubtful; /* like 1.234: read with a decimal mark, which may group thousands instead */
    char digits[MAX_DIGITS + 16];
} spelling;

/* The length of the thousands separator at the start of `rest`, if there is one. */
static size_t group_mark(mg_text rest, char decimal)
{
    const char c = rest.start[0];
    if (c == ' ' || c == '\'' || ((c == '.' || c == ',') && c != decimal))
        return 1;
    if ((unsigned char)c < 0x80)
        return 0;
    if (mg_text_starts(rest, "\xc2\xa0")) /* no-break space */
        return 2;
    return mg_text_starts(rest, "\xe2\x80\xaf") ? 3 : 0; /* narrow no-break space */
}

static size_t copy_digits(spelling *number, mg_text text, size_t at)
{
    int count = number->count;
    while (at < text.size && mg_is_digit(text.start[at]))
        number->digits[count++] = text.start[at++];
    number->count = count;
    return at;
}

static bool scan_exponent(spelling *number, mg_text text, size_t at)
{
    if (!strchr("eEdD", text.start[at++]) || at == text.size)
        return false;
    const bool negative = text.start[at] == '-';
    at += negative || text.start[at] == '+';
    uint64_t power;
    if (!mg_parse_digits((mg_text){text.start + at, text.size - at}, &power) ||
        power > MAX_EXPONENT)
        return false;
    number->exponent += negative ? -(int)power : (int)power;
    return true;
}

/* Reads the text with `decimal` as its decimal mark, and groups of exactly three digits. */
static bool scan_with(spelling *number, mg_text text, char decimal)
{
    number->count = number->exponent = 0;
    number->mark = 0;
    number->doubtful = false;
    if (text.size == 0 || text.size > MAX_DIGITS)
        return false;
    number->negative = text.start[0] == '-';
    size_t at = copy_digits(number, text, number->negative || text.start[0] == '+');

    const bool may_group = number->count >= 1 && number->count <= 3 && number->digits[0] != '0';
    bool grouped = false;
    for (size_t mark; may_group && at < text.size &&
                      (mark = group_mark((mg_text){text.start + at, text.size - at}, decimal));) {
        if (text.start[at] == '.' || text.start[at] == ',')
            number->mark = decimal;
        const size_t group = at + mark;
        at = copy_digits(number, text, group);
        if (at - group != 3)
            return false;
        grouped = true;
    }
    if (at < text.size && text.start[at] == decimal) {
        const size_t fraction = at + 1;
        at = copy_digits(number, text, fraction);
        number->exponent = -(int)(at - fraction);
        number->mark = decimal;
        number->doubtful = may_group && !grouped && at - fraction == 3 && at == text.size;
    }
    return number->count > 0 && (at == text.size || scan_exponent(number, text, at));
}

static bool scan(spelling *number, mg_text text, char decimal)
{
    if (decimal) {
        const bool valid = scan_with(number, text, decimal);
        number->doubtful = false;
        return valid;
    }
    const bool with_point = scan_with(number, text, '.');
    if (with_point && (number->exponent != 0 || !number->mark))
        return true;
    /* Here 1,234 has been read as thousands: prefer the reading that carries the doubt. */
    return scan_with(number, text, ',') || (with_point && scan_with(number, text, '.'));
}

static const double POWERS[EXACT_POWERS + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                                1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

static double nearest_double(spelling *number)
{
    const int power = abs(number->exponent);
    uint64_t digits;
    /* One operation on two exact doubles is correctly rounded (Clinger 1990). */
    if (power <= EXACT_POWERS &&
        mg_parse_digits((mg_text){number->digits, (size_t)number->count}, &digits) &&
        digits <= EXACT_INTEGERS)
        return number->exponent < 0 ? (double)digits / POWERS[power]
                                    : (double)digits * POWERS[power];

    /* Without a decimal mark, strtod does not depend on the locale. */
    char *end = number->digits + number->count;
    *end++ = 'e';
    *end++ = number->exponent < 0 ? '-' : '+';
    for (int unit = 100000; unit > 0; unit /= 10)
        *end++ = (char)('0' + power / unit % 10);
    *end = '\0';
    return strtod(number->digits, NULL);
}

/* The magnitude, if it is whole and within 64 bits. */
static bool whole_value(const spelling *number, uint64_t *value)
{
    int count = number->count, exponent = number->exponent;
    while (exponent < 0 && count > 1 && number->digits[count - 1] == '0')
        count--, exponent++;
    if (exponent < 0 && (count > 1 || number->digits[0] != '0'))
        return false;
    if (!mg_parse_digits((mg_text){number->digits, (size_t)count}, value))
        return false;
    for (; exponent > 0 && *value > 0; exponent--)
        if (__builtin_mul_overflow(*value, 10, value))
            return false;
    return true;
}

bool mg_is_number(mg_text text)
{
    spelling number;
    return scan(&number, text, 0);
}

bool mg_parse_real(mg_text text, double *value)
{
    uint64_t whole;
    spelling number;
    if (mg_parse_digits(text, &whole))
        *value = (double)whole;
    else if (scan(&number, text, 0))
        *value = (number.negative ? -1 : 1) * nearest_double(&number);
    else
        return false;
    return true;
}

const char *mg_parse_spelled_id(mg_text text, char decimal, uint64_t *id)
{
    spelling number;
    if (!scan(&number, text, decimal))
        return "is not a number";
    if (number.doubtful)
        return "is ambiguous: give the decimal mark with --decimal . or --decimal ,";
    if (number.negative || !whole_value(&number, id))
        return "is not a whole number from 0 to 2^64 - 1";
    /* R writes 100000 as 1e+05, but 1.23457E+11 is what a spreadsheet leaves of a long id. */
    while (number.count > 1 && number.digits[number.count - 1] == '0')
        number.count--, number.exponent++;
    if (number.exponent > 0 && number.count > 2 && *id >= 1000000 &&
        (memchr(text.start, 'e', text.size) || memchr(text.start, 'E', text.size)) &&
        text.size < 16)
        return "may have lost digits to rounding";
    return NULL;
}

static bool note_mark(mg_load *load, uint64_t line, mg_decimals *decimals, const spelling *number,
                      mg_text text)
{
    const int mark = number->mark == ',';
    if (number->doubtful && !decimals->doubt_line[mark]) {
        decimals->doubt_line[mark] = line;
        snprintf(decimals->doubt[mark], sizeof decimals->doubt[mark], "%.*s", MG_SHOW(text));
    }
    if (number->doubtful || decimals->proof_line[mark])
        return true;
    decimals->proof_line[mark] = line;
    if (decimals->proof_line[!mark])
        return MG_REFUSE(load, line,
                         "the weight '%.*s' has another decimal mark than line %" PRIu64,
                         MG_SHOW(text), decimals->proof_line[!mark]);
    return true;
}

static bool read_infinity(mg_text text, mg_number *weight)
{
    const bool negative = mg_text_starts(text, "-");
    const size_t sign = negative || mg_text_starts(text, "+");
    const mg_text word = {text.start + sign, text.size - sign};
    *weight = (mg_number){.real = negative ? -INFINITY : INFINITY};
    return mg_text_is(word, "inf") || mg_text_is(word, "infinity");
}

/* NumPy 2 prints its scalars with their type. */
static mg_text without_numpy_type(mg_text text)
{
    const char *open = text.start[0] == 'n' ? memchr(text.start, '(', text.size) : NULL;
    if (!open || !mg_text_starts(text, "np.") || !mg_text_ends(text, ")"))
        return text;
    return (mg_text){open + 1, text.size - (size_t)(open - text.start) - 2};
}

static bool read_spelled_weight(mg_load *load, uint64_t line, mg_decimals *decimals, mg_text text,
                                mg_number *weight)
{
    if (text.size == 0)
        return MG_REFUSE(load, line, "the weight is missing");
    text = without_numpy_type(text);
    uint64_t whole;
    spelling number;
    if (!scan(&number, text, load->options.decimal))
        return read_infinity(text, weight) ||
               MG_REFUSE(load, line, "the weight '%.*s' is not a number", MG_SHOW(text));
    if (number.mark && !note_mark(load, line, decimals, &number, text))
        return false;

    if (whole_value(&number, &whole) && whole <= (uint64_t)INT64_MAX + number.negative) {
        const int64_t integer = (int64_t)(number.negative ? 0 - whole : whole);
        *weight = (mg_number){true, integer, (double)integer};
        return true;
    }
    const double magnitude = nearest_double(&number);
    *weight = (mg_number){.real = number.negative ? -magnitude : magnitude};
    return isfinite(magnitude) ||
           MG_REFUSE(load, line, "the weight '%.*s' is too large", MG_SHOW(text));
}

/* The usual real weight, such as 0.25: few enough digits to be exact, and a fraction that is not 0.
 */
static bool read_short_fraction(mg_text text, mg_number *weight)
{
    enum { EXACT_DIGITS = 15 };
    if (text.size < 2 || text.size > EXACT_DIGITS + 1)
        return false;
    uint64_t digits = 0, fraction = 0;
    size_t point = text.size;
    for (size_t i = 0; i < text.size; i++) {
        const uint64_t digit = (uint64_t)(text.start[i] - '0');
        if (digit <= 9) {
            digits = 10 * digits + digit;
            fraction |= i > point ? digit : 0;
        } else if (text.start[i] == '.' && point == text.size) {
            point = i;
        } else {
            return false;
        }
    }
    if (fraction == 0)
        return false;
    *weight = (mg_number){.real = (double)digits / POWERS[text.size - point - 1]};
    return true;
}

bool mg_read_weight(mg_load *load, uint64_t line, mg_decimals *decimals, mg_text text,
                    mg_number *weight)
{
    load->used |= MG_USES_DECIMAL;
    uint64_t whole;
    if (mg_parse_digits(text, &whole) && whole <= INT64_MAX) {
        *weight = (mg_number){true, (int64_t)whole, (double)whole};
        return true;
    }
    /* Once a point has been shown to be the decimal mark, there is nothing more to note of it. */
    if (decimals->proof_line[0] && read_short_fraction(text, weight))
        return true;
    if (!read_spelled_weight(load, line, decimals, text, weight))
        return false;
    return !load->options.strengths || (weight->real >= 0 && isfinite(weight->real)) ||
           MG_REFUSE(load, line, "the weight '%.*s' is %s, so it cannot be the strength of an edge",
                     MG_SHOW(text), weight->real < 0 ? "negative" : "infinite");
}

bool mg_settle_decimals(mg_load *load, const mg_decimals *decimals, bool comma_likely)
{
    for (int mark = 1; mark >= 0; mark--) {
        const bool presumed = mark == 0 && !comma_likely && !decimals->proof_line[1];
        if (decimals->doubt_line[mark] && !decimals->proof_line[mark] && !presumed)
            return MG_REFUSE(load, decimals->doubt_line[mark],
                             "the weight '%s' is ambiguous: give the decimal mark with "
                             "--decimal . or --decimal ,",
                             decimals->doubt[mark]);
    }
    return true;
}
