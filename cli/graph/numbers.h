/* numbers.h: ids and weights as programs and spreadsheets write them. */
#ifndef MG_GRAPH_NUMBERS_H
#define MG_GRAPH_NUMBERS_H

#include "load.h"
#include "text.h"

typedef struct {
    bool is_integer;
    int64_t integer;
    double real; /* set in either case */
} mg_number;

/* What a file's weights have shown of its decimal mark. Index 0 is the point and 1 the comma. */
typedef struct {
    uint64_t proof_line[2]; /* the first line that only this mark explains */
    uint64_t doubt_line[2]; /* the first line like 1.234, where it may group thousands instead */
    char doubt[2][16];
} mg_decimals;

/* Digits alone, within 64 bits. */
static inline bool mg_parse_digits(mg_text text, uint64_t *value)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < text.size; i++) {
        const uint64_t digit = (uint64_t)(text.start[i] - '0');
        if (digit > 9 || (i >= 19 && sum > (UINT64_MAX - digit) / 10))
            return false;
        sum = sum * 10 + digit;
    }
    *value = sum;
    return text.size > 0;
}

/* Whether this is a finite number under either decimal mark. */
bool mg_is_number(mg_text text);

/* The same, with its value. Where the decimal mark is in doubt, either reading may be given. */
bool mg_parse_real(mg_text text, double *value);

/* Reads a whole number that is not plain digits, such as 12.0 or 1e+05. Returns NULL, or what is
 * wrong with it, to follow the text in a message. */
const char *mg_parse_spelled_id(mg_text text, char decimal, uint64_t *id);

/* Also takes infinities, and NumPy's spelling, np.float64(2.5). */
bool mg_read_weight(mg_load *load, uint64_t line, mg_decimals *decimals, mg_text text,
                    mg_number *weight);

/* Call after the last weight: refuses the file if a weight's value is still in doubt.
 * `comma_likely` says that the file's dialect usually goes with a decimal comma. */
bool mg_settle_decimals(mg_load *load, const mg_decimals *decimals, bool comma_likely);

#endif
