#include "flags.h"

#include <errno.h>
#include <inttypes.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "commands.h"
#include "tool/tool.h"

enum { COMMON_COUNT = 6 };

static const char *given[COMMON_COUNT];

static const mg_flag common[COMMON_COUNT + 1] = {
    {"mode", "MODE", "auto (default), always (the device whatever the size) or off", &given[0]},
    {"topology", "NAME", "auto (default), sparse, dense or fused", &given[1]},
    {"memory", "SIZE", "the device budget, such as 8G or 50%", &given[2]},
    {"backend", "NAME", "cuda (default), or sim in a build tree", &given[3]},
    {"verify", NULL, "also run each call on the CPU, and report any disagreement", &given[4]},
    {"report", "FILE", "write a JSON report at exit; - prints a table on stderr", &given[5]},
    {0}};

static const char *const variables[COMMON_COUNT] = {"MEGAGRB_MODE",   "MEGAGRB_TOPOLOGY",
                                                    "MEGAGRB_MEMORY", "MEGAGRB_BACKEND",
                                                    "MEGAGRB_VERIFY", "MEGAGRB_REPORT"};

static bool spells(const char *text, size_t length, const char *name)
{
    return strncmp(text, name, length) == 0 && name[length] == '\0';
}

static const mg_flag *find(const mg_flag *list, const char *name, size_t length)
{
    for (; list && list->name; list++)
        if (spells(name, length, list->name))
            return list;
    return NULL;
}

bool mg_common_flag_given(const char *name)
{
    const mg_flag *flag = find(common, name, strlen(name));
    return flag && *flag->value;
}

static void print_flags(const mg_flag *list)
{
    for (; list && list->name; list++) {
        int width = printf("  --%s %s", list->name, list->placeholder ? list->placeholder : "");
        printf("%*s%s\n", width < 23 ? 24 - width : 1, "", list->help);
    }
}

static void print_help(const char *command, const mg_syntax *syntax)
{
    printf("Usage: megagrb %s [FLAGS] %s\n\n%s", command, syntax->operands, syntax->description);
    if (syntax->flags[0] || syntax->flags[1])
        puts("\nFlags:");
    print_flags(syntax->flags[0]);
    print_flags(syntax->flags[1]);
    puts("\nFlags of every command (--mode is also the variable MEGAGRB_MODE, and so on):");
    print_flags(common);
}

static int misuse(const char *command, const char *problem, const char *argument)
{
    return mg_complain(MG_EXIT_USAGE, "%s '%s'; see 'megagrb %s --help'", problem, argument,
                       command);
}

/* Reads the flag at argv[*at], and moves *at on to its value if that is a separate argument. */
static int take_flag(int *at, char **argv, const mg_syntax *syntax)
{
    const char *argument = argv[*at], *name = argument + 2;
    const size_t length = strcspn(name, "=");
    const mg_flag *shared = find(common, name, length), *flag = shared;
    for (int i = 0; i < 2 && !flag; i++)
        flag = find(syntax->flags[i], name, length);
    if (!flag || argument[1] != '-')
        return misuse(argv[0], "unknown flag", argument);

    const char *value = name[length] ? name + length + 1 : NULL;
    if (value && !flag->placeholder && !shared)
        return misuse(argv[0], "unexpected value in", argument);
    if (!value && !flag->placeholder)
        value = "1";
    if (!value && argv[*at + 1] && strncmp(argv[*at + 1], "--", 2) != 0)
        value = argv[++*at];
    if (!value || !*value)
        return misuse(argv[0], "missing value for", argument);
    *flag->value = value;
    return MG_EXIT_OK;
}

/* The report is written last, so a bad path is better found before the work. Returns an errno. */
static int report_obstacle(const char *path)
{
    struct stat facts;
    char copy[PATH_MAX];
    if (strcmp(path, "-") == 0)
        return 0;
    if (stat(path, &facts) == 0)
        return S_ISDIR(facts.st_mode) ? EISDIR : access(path, W_OK) == 0 ? 0 : errno;
    if (errno != ENOENT)
        return errno;
    snprintf(copy, sizeof copy, "%s", path);
    return access(dirname(copy), W_OK) == 0 ? 0 : errno;
}

static int apply_common(void)
{
    for (int i = 0; i < COMMON_COUNT; i++) {
        if (!given[i])
            continue;
        int obstacle = strcmp(common[i].name, "report") == 0 ? report_obstacle(given[i]) : 0;
        if (obstacle)
            return mg_complain(MG_EXIT_USAGE, "cannot write the report to %s: %s", given[i],
                               strerror(obstacle));
        if (MGrB_set_option(common[i].name, given[i]) != GrB_SUCCESS)
            return mg_complain(MG_EXIT_USAGE, "%s", MGrB_last_error());
        if (setenv(variables[i], given[i], 1) != 0)
            return mg_complain(MG_EXIT_FAILURE, "out of memory");
    }
    return MG_EXIT_OK;
}

bool mg_parse_flags(int *status, int *argc, char **argv, const mg_syntax *syntax)
{
    int operands = 0;
    bool flags_ended = false;
    *status = MG_EXIT_OK;
    for (int at = 1; at < *argc && *status == MG_EXIT_OK; at++) {
        if (flags_ended || argv[at][0] != '-' || argv[at][1] == '\0') {
            argv[++operands] = argv[at];
            flags_ended |= syntax->ends_at_operand;
        } else if (strcmp(argv[at], "--") == 0) {
            flags_ended = true;
        } else if (strcmp(argv[at], "--help") == 0 || strcmp(argv[at], "-h") == 0) {
            print_help(argv[0], syntax);
            return false;
        } else {
            *status = take_flag(&at, argv, syntax);
        }
    }
    if (*status != MG_EXIT_OK)
        return false;
    *argc = operands + 1;
    argv[*argc] = NULL;
    if (operands < syntax->least)
        *status = misuse(argv[0], "expected", syntax->operands);
    else if (operands > syntax->most)
        *status = misuse(argv[0], "unexpected argument", argv[syntax->most + 1]);
    else
        *status = apply_common();
    return *status == MG_EXIT_OK;
}

static bool is_ignored(const char *entry)
{
    static const char prefix[] = "MEGAGRB_";
    const size_t length = strcspn(entry, "=");
    if (strncasecmp(entry, prefix, sizeof prefix - 1) != 0 || !entry[length])
        return false;
    const char *value = entry + length + 1;
    for (int i = 0; i < COMMON_COUNT; i++)
        if (spells(entry, length, variables[i]))
            return *value && MGrB_set_option(common[i].name, value) != GrB_SUCCESS;
    return !spells(entry, length, MG_COUNTER_FILE_VARIABLE);
}

void mg_drop_ignored_variables(void)
{
    MGrB_set_option("", ""); /* any call makes the library read the environment, and warn */
    char **kept = environ;
    for (char **entry = environ; *entry; entry++)
        if (!is_ignored(*entry))
            *kept++ = *entry;
    *kept = NULL;
}

bool mg_flag_integer(int64_t *number, const char *flag, const char *text, int64_t least,
                     int64_t most)
{
    if (!text)
        return true;
    char *end;
    errno = 0;
    *number = strtoll(text, &end, 10);
    if (end != text && !*end && !errno && *number >= least && *number <= most)
        return true;
    mg_complain(0, "bad --%s '%s': expected a whole number from %" PRId64 " to %" PRId64, flag,
                text, least, most);
    return false;
}

bool mg_flag_real(double *number, const char *flag, const char *text, double least, double most)
{
    if (!text)
        return true;
    char *end;
    *number = strtod(text, &end);
    if (end != text && !*end && *number >= least && *number <= most)
        return true;
    mg_complain(0, "bad --%s '%s': expected a number from %g to %g", flag, text, least, most);
    return false;
}
