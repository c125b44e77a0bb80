/* commands.h: what every command shares: its entry point, exit statuses and error messages.
 *
 * A command gets its own name as argv[0] and returns the exit status. It initialises GraphBLAS
 * itself if it needs it. Its caller flushes standard output and reports a failure to write. */
#ifndef MG_COMMANDS_H
#define MG_COMMANDS_H

enum {
    MG_EXIT_OK = 0,
    MG_EXIT_FAILURE = 1,
    MG_EXIT_USAGE = 2,
    MG_EXIT_RUN_FAILED = 125, /* these three are run's, with the meanings that env(1) gives them */
    MG_EXIT_CANNOT_EXECUTE = 126,
    MG_EXIT_NOT_FOUND = 127
};

#define FRONT(name, summary) int mg_##name##_main(int argc, char **argv);
#define GRAPH FRONT
#include "commands.def"
#undef FRONT
#undef GRAPH

/* Prints "megagrb: ..." as one line on stderr, and returns `status`. */
__attribute__((format(printf, 2, 3))) int mg_complain(int status, const char *format, ...);

#define mg_warning(...) mg_complain(MG_EXIT_OK, "warning: " __VA_ARGS__)

/* Complains, and returns the status of a failure. */
static inline int mg_out_of_memory(void)
{
    mg_complain(MG_EXIT_FAILURE, "out of memory");
    return MG_EXIT_FAILURE;
}

/* Why no file could be written at this path, as an errno, or 0. Results are written last, so a bad
 * path is better found before the work. */
int mg_write_obstacle(const char *path);

/* Flushes standard output. Returns `status`, or a failure if any output was lost. */
int mg_finish_output(int status);

#endif
