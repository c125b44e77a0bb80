/* numbers.c: parses ids and weights as programs and spreadsheets write them. A number is rewritten
 * in C's spelling, without its thousands separators, and handed to strtod_l. A file may use either
 * decimal mark, but only one. */
#include "load.h"

#include <locale.h>
#include <stdlib.h>

#define GIVE_DECIMAL "is ambiguous: give the decimal mark with --decimal . or --decimal ,"

enum { MAX_NUMBER = 400 };

typedef struct {
    double real;
    uint64_t whole;
    bool is_whole;   /* `whole` is exactly its magnitude */
    size_t mantissa; /* the characters before any exponent */
    char mark;       /* the decimal mark that the spelling implies, or 0 */
    bool doubtful;   /* like 1.234: read with a decimal mark, which may group thousands instead */
} spelling;

/* The length of the thousands separator here, or 0. The last two are no-break spaces. */
static size_t group_mark(const char *at, char decimal)
{
    if (*at == ' ' || *at == '\'' || *at == (decimal == '.' ? ',' : '.'))
        return 1;
    return strncmp(at, "\u00a0", 2) == 0 ? 2 : strncmp(at, "\u202f", 3) == 0 ? 3 : 0;
}

/* Reads the text with `decimal` as its decimal mark, and groups of exactly three digits. */
static bool read_with(spelling *number, mg_text text, char decimal)
{
    char copy[MAX_NUMBER + 1];
    if (text.size > MAX_NUMBER)
        return false;
    *(char *)mempcpy(copy, text.start, text.size) = '\0';
    *number = (spelling){0};
    char *digits = copy + (*copy == '-' || *copy == '+'), *at = digits + strspn(digits, MG_DIGITS);
    const bool may_group = at > digits && at - digits <= 3 && *digits != '0';
    for (size_t size; may_group && (size = group_mark(at, decimal)); at += 3) {
        if (strspn(at + size, MG_DIGITS) != 3)
            return false;
        if (*at == '.' || *at == ',')
            number->mark = decimal;
        memmove(at, at + size, strlen(at + size) + 1);
    }
    number->is_whole = mg_parse_digits(mg_between(digits, at), &number->whole);
    if (*at == decimal) {
        const size_t places = strspn(at + 1, MG_DIGITS);
        number->mark = decimal;
        number->doubtful = may_group && at - digits <= 3 && places == 3 && !at[4];
        number->is_whole &= strspn(at + 1, "0") == places;
        *at = '.';
        at += 1 + places;
    }
    number->mantissa = (size_t)(at - copy);
    if (*at) {
        if (!strchr("eEdD", *at)) /* Fortran writes 1.5D+03 */
            return false;
        *at = 'e';
        number->is_whole = false;
    }
    const locale_t c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0); /* allocates nothing */
    number->real = strtod_l(copy, &at, c_locale);
    freelocale(c_locale);
    return at > copy && !*at;
}

/* `decimal` is 0 if it is not known. Then a comma that can be the decimal mark is read as one. */
static bool read_spelling(spelling *number, mg_text text, char decimal)
{
    if (!decimal)
        return (memchr(text.start, ',', text.size) && read_with(number, text, ',')) ||
               read_with(number, text, '.') || read_with(number, text, ',');
    const bool valid = read_with(number, text, decimal);
    number->doubtful = false;
    return valid;
}

bool mg_is_number(mg_text text)
{
    spelling number;
    return read_spelling(&number, text, 0);
}

uint64_t mg_parse_spelt_id(mg_load *load, mg_text text)
{
    spelling number;
    const char *problem = NULL;
    if (!read_spelling(&number, text, load->options.decimal))
        problem = "is not a number";
    else if (number.doubtful)
        problem = GIVE_DECIMAL;
    else if (number.is_whole && number.real >= 0)
        return number.whole;
    else if (number.real < 0 || number.real > 0x1p53 || number.real != floor(number.real))
        problem = "is not a whole number from 0 to 2^64 - 1";
    /* R writes 100000 as 1e+05, but 1.23457E+11 is what a spreadsheet leaves of a long id. */
    else if (number.mantissa > 3 && pow(10, (double)number.mantissa - 1) <= number.real)
        problem = "may have lost digits to rounding";
    else
        return (uint64_t)number.real;
    MG_REFUSE(load, "the vertex '%.*s' %s%s", MG_SHOW(text), problem,
              load->graph.first_id ? "" : " (if ids are text, give --names)");
}

static void note_mark(mg_load *load, const spelling *number, mg_text text)
{
    const int comma = number->mark == ',';
    if (number->doubtful && !load->marks[comma].doubt) {
        load->marks[comma].doubt = load->row.number;
        snprintf(load->marks[comma].example, sizeof load->marks->example, "%.*s", MG_SHOW(text));
    }
    if (!number->doubtful && !load->marks[comma].proof)
        load->marks[comma].proof = load->row.number;
    if (load->marks[0].proof && load->marks[1].proof)
        MG_REFUSE(load, "the weight '%.*s' has another decimal mark than line %zu", MG_SHOW(text),
                  load->marks[!comma].proof);
}

static mg_number number_of(double real)
{
    return (mg_number){real, fabs(real) <= 0x1p53 ? (int64_t)real : 0};
}

/* Also takes infinities, and NumPy's spelling, np.float64(2.5). */
__attribute__((noinline)) static mg_number read_spelt_number(mg_load *load, mg_text text)
{
    if (text.size > 0 && *text.start == 'n' && mg_match(text, "np.*)"))
        text = mg_after_last((mg_text){text.start, text.size - 1}, '(');
    spelling number;
    if (!read_spelling(&number, text, load->options.decimal)) {
        if (!mg_match_letters(text, "inf|infinity"))
            MG_REFUSE(load, "the weight '%.*s' is not a number", MG_SHOW(text));
        return number_of(*text.start == '-' ? -INFINITY : INFINITY);
    }
    if (!isfinite(number.real))
        MG_REFUSE(load, "the weight '%.*s' is too large", MG_SHOW(text));
    if (number.mark)
        note_mark(load, &number, text);
    const bool negative = number.real < 0;
    if (number.is_whole && number.whole <= (uint64_t)INT64_MAX + negative)
        return (mg_number){number.real, (int64_t)(negative ? 0 - number.whole : number.whole)};
    return number_of(number.real);
}

/* The usual real weight, such as 0.25 or 2.5e-01, of at most 19 digits. Those and the power of ten
 * are exact as long doubles, so their product or quotient is correctly rounded (Clinger 1990).
 * Rounding that again, to a double, can only go wrong if it lies halfway between two. */
static bool read_plain_real(mg_text text, mg_number *number)
{
    static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                    1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    const bool negative = text.size > 0 && *text.start == '-';
    const char *first = text.start + negative, *end = text.start + text.size;
    const char *at = first, *point = NULL;
    uint64_t digits = 0, exponent;
    for (; at < end && (mg_is_digit(*at) || (*at == '.' && !point)); at++)
        if (*at == '.')
            point = at;
        else
            digits = 10 * digits + (uint64_t)(*at - '0');
    if (!point || at - first < 2 || at - first > 20)
        return false;
    long power = point + 1 - at;
    if (at < end) {
        const bool signed_exponent = end - at > 2 && (*at | 0x20) == 'e' && strchr("+-", at[1]);
        if (!signed_exponent || !mg_parse_digits(mg_between(at + 2, end), &exponent))
            return false;
        power += (at[1] == '-' ? -1 : 1) * (long)MIN(exponent, 99);
    }
    if (power < -22 || power > 22)
        return false;
    if (digits < UINT64_C(1) << 53 && power <= 0) { /* doubles are enough */
        *number = number_of((double)digits / (negative ? -powers[-power] : powers[-power]));
        return true;
    }
    const long double wide =
        power < 0 ? (long double)digits / powers[-power] : (long double)digits * powers[power];
    const double real = (double)wide;
    const long double beyond = 2 * wide - real; /* the next double, if `wide` is halfway */
    *number = number_of(negative ? -real : real);
    return real < 0x1p53 && (beyond == real || beyond != (double)beyond);
}

mg_number mg_parse_number(mg_load *load, mg_text text)
{
    uint64_t whole;
    if (mg_parse_digits(text, &whole) && whole <= INT64_MAX)
        return (mg_number){(double)whole, (int64_t)whole};
    /* Once a point has been shown to be the decimal mark, there is nothing more to note of it. */
    mg_number number;
    if (!load->marks[0].proof || !read_plain_real(text, &number))
        number = read_spelt_number(load, text);
    if (load->options.strengths && load->options.weights && (number.real < 0 || isinf(number.real)))
        MG_REFUSE(load,
                  "the weight '%.*s' is %s, so it cannot be the strength of an edge; --unweighted "
                  "ignores the weights",
                  MG_SHOW(text), number.real < 0 ? "negative" : "infinite");
    return number;
}

mg_number mg_parse_weight(mg_load *load, mg_text text)
{
    return load->options.weights ? mg_parse_number(load, text) : MG_NO_WEIGHT;
}

void mg_settle_decimals(mg_load *load)
{
    /* 1.234 is taken at its word, unless semicolons or another weight suggest a decimal comma. */
    for (int comma = 1; comma >= 0; comma--)
        if (load->marks[comma].doubt && !load->marks[comma].proof &&
            (comma || load->separator == ';' || load->marks[1].proof))
            mg_refuse_at(load, load->marks[comma].doubt, "the weight '%s' " GIVE_DECIMAL,
                         load->marks[comma].example);
}
