/* fields.h: numbers and names as each output format spells them. */
#ifndef MG_FIELDS_H
#define MG_FIELDS_H

#include <stdint.h>

#include "output.h"

void mg_put_integer(FILE *out, int64_t number);

/* With enough digits to read back as the same float, if `single`, or double. */
void mg_put_real(FILE *out, mg_output_format format, double number, bool single);

/* Returns whether it put an apostrophe before the name, to keep a spreadsheet from computing it. */
bool mg_put_name(FILE *out, mg_output_format format, const char *name);

#endif
