/* output.c: reads --format and --output, and writes a result's file whole or not at all. */
#include "output.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "commands.h"
#include "text.h"

static const char *format_name, *path;

const mg_flag mg_output_flags[] = {
    {"format", "NAME", "tsv, csv or json (default: by --output's extension, or tsv)", &format_name},
    {"output", "FILE", "write the result to FILE, whole or not at all", &path},
    {0}};

static mg_output_format format;
static FILE *stream;

/* A regular file is written under a temporary name in its own folder, and then renamed. */
static char destination[PATH_MAX], temporary[PATH_MAX + 32];
static mode_t permissions;

static bool same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static bool find_format(const char *name)
{
    static const char *const names[] = {[MG_TSV] = "tsv", [MG_CSV] = "csv", [MG_JSON] = "json"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (strcasecmp(name, names[i]) == 0) {
            format = (mg_output_format)i;
            return true;
        }
    return false;
}

static int refuse_path(int status, int cause)
{
    return mg_complain(status, "cannot write the output to %s: %s", path, strerror(cause));
}

/* Leaves `destination` empty for a device or a pipe, which is written directly. */
static int find_destination(const char *graph)
{
    struct stat file, other;
    const bool exists = stat(path, &file) == 0;
    if (exists && fstat(STDOUT_FILENO, &other) == 0 && same_file(&file, &other)) {
        path = NULL;
        return MG_EXIT_OK;
    }
    if (exists && S_ISREG(file.st_mode) &&
        (strcmp(graph, "-") == 0 ? fstat(STDIN_FILENO, &other) : stat(graph, &other)) == 0 &&
        same_file(&file, &other))
        return mg_complain(MG_EXIT_USAGE, "--output would overwrite the graph, %s", path);
    int obstacle = mg_write_obstacle(path);
    if (obstacle || (exists && !S_ISREG(file.st_mode)))
        return obstacle ? refuse_path(MG_EXIT_USAGE, obstacle) : MG_EXIT_OK;

    const mode_t mask = umask(0);
    umask(mask);
    permissions = exists ? file.st_mode & ACCESSPERMS : DEFFILEMODE & ~mask;
    if (!exists ||
        !realpath(path, destination)) /* a symbolic link stays, and its file is replaced */
        snprintf(destination, sizeof destination, "%s", path);
    const char *slash = strrchr(destination, '/');
    snprintf(temporary, sizeof temporary, "%.*s.megagrb-XXXXXX",
             slash ? (int)(slash + 1 - destination) : 0, destination);
    obstacle = mg_write_obstacle(temporary);
    return obstacle ? refuse_path(MG_EXIT_USAGE, obstacle) : MG_EXIT_OK;
}

int mg_output_check(const char *graph)
{
    if (format_name && !find_format(format_name))
        return mg_complain(MG_EXIT_USAGE,
                           "bad --format '%s': expected tsv, csv or json "
                           "(--input-format is for the graph)",
                           format_name);
    if (path && strcmp(path, "-") == 0)
        path = NULL;
    if (!path)
        return MG_EXIT_OK;
    const char *dot = strrchr(path, '.');
    if (dot && mg_match(mg_text_of(dot + 1), "gz|bz2|xz|zst|zip|tgz|xlsx|xls|parquet"))
        return mg_complain(MG_EXIT_USAGE,
                           "--output cannot write a %s file: write .tsv, .csv or .json, or "
                           "pipe the result, as in '--format csv | gzip > out.csv.gz'",
                           dot);
    if (!format_name && dot)
        find_format(dot + 1);
    return find_destination(graph);
}

mg_output_format mg_output_format_chosen(void)
{
    return format;
}

static void remove_and_die(int number)
{
    unlink(temporary);
    raise(number);
}

static FILE *open_temporary(void)
{
    static const int fatal[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGPIPE};
    for (size_t i = 0; i < sizeof fatal / sizeof *fatal; i++) {
        struct sigaction action;
        if (sigaction(fatal[i], NULL, &action) == 0 && action.sa_handler == SIG_DFL)
            sigaction(fatal[i],
                      &(struct sigaction){.sa_handler = remove_and_die, .sa_flags = SA_RESETHAND},
                      NULL);
    }
    signal(SIGXFSZ, SIG_IGN); /* so that a limit on file sizes is an error like a full disk */
    const int file = mkstemp(temporary);
    if (file < 0)
        return NULL;
    fchmod(file, permissions); /* some file systems have none to set */
    FILE *opened = fdopen(file, "w");
    if (!opened) {
        close(file);
        unlink(temporary);
    }
    return opened;
}

FILE *mg_output_open(void)
{
    stream = !path ? stdout : *destination ? open_temporary() : fopen(path, "we");
    if (!stream)
        refuse_path(MG_EXIT_FAILURE, errno);
    return stream;
}

int mg_output_failed(void)
{
    const int cause = errno;
    __fpurge(stream);
    return path ? refuse_path(MG_EXIT_FAILURE, cause)
                : mg_complain(MG_EXIT_FAILURE, "cannot write the output: %s", strerror(cause));
}

int mg_output_finish(int status)
{
    if (!stream || !path)
        return status;
    if (status == MG_EXIT_OK &&
        (fflush(stream) != 0 || ferror(stream) || (*destination && fsync(fileno(stream)) != 0)))
        status = mg_output_failed();
    const bool closed = fclose(stream) == 0;
    stream = NULL;
    if (status == MG_EXIT_OK && (!closed || (*destination && rename(temporary, destination) != 0)))
        status = refuse_path(MG_EXIT_FAILURE, errno);
    if (status != MG_EXIT_OK && *destination)
        unlink(temporary);
    return status;
}
