/* flags.h: parses a command's arguments, and prints its --help.
 *
 * Flags may stand anywhere before "--", as `--flag value` or `--flag=value`; the last one counts.
 * The common flags are checked and applied by MGrB_set_option, and exported as MEGAGRB_
 * variables for child processes. */
#ifndef MG_FLAGS_H
#define MG_FLAGS_H

#include <stdbool.h>
#include <stdint.h>

/* A list of flags ends with {0}. */
typedef struct {
    const char *name;        /* without the dashes */
    const char *placeholder; /* names the value in --help; NULL for a switch */
    const char *help;        /* may have several lines */
    const char **value;      /* receives the value, or "1" for a switch; untouched if absent */
} mg_flag;

enum { MG_FLAG_LISTS = 3 };

typedef struct {
    const char *operands;                /* for the usage line, such as "GRAPH" */
    const char *description;             /* whole lines */
    const mg_flag *flags[MG_FLAG_LISTS]; /* the command's own lists; any may be NULL */
    int least, most;                     /* how many operands */
    bool ends_at_operand; /* the first operand and all that follows are another program's */
} mg_syntax;

/* Returns true if the command should go on: argv[1] to argv[*argc - 1] are then the operands, and
 * argv[*argc] is NULL. Otherwise it has printed the help or an error, and has set *status. */
bool mg_parse_flags(int *status, int *argc, char **argv, const mg_syntax *syntax);

/* Whether the common flag of this name, such as "report", was on the command line. */
bool mg_common_flag_given(const char *name);

/* Warns once of the MEGAGRB_ variables that the library ignores, and removes them from the
 * environment so that child processes do not repeat the warning. */
void mg_drop_ignored_variables(void);

/* Read a flag's value, or complain and return false. A NULL text leaves *number as it is. */
bool mg_flag_integer(int64_t *number, const char *flag, const char *text, int64_t least,
                     int64_t most);
bool mg_flag_real(double *number, const char *flag, const char *text, double least, double most);

#endif
