/* megagrb run: starts a program with libmegagrb preloaded, and reports on all its processes. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "child.h"
#include "commands.h"
#include "diagnosis.h"
#include "flags.h"
#include "prefix.h"
#include "tool/tool.h"

/* The loader splits LD_PRELOAD at spaces and colons, expands "$", and knows no quoting. */
static const char UNSAFE[] = " :$";

/* A private temporary folder and what it holds. An empty path was not made. */
typedef struct {
    char folder[PATH_MAX - 32], counter_file[PATH_MAX], link[PATH_MAX];
} scratch;

static void make_scratch(scratch *files)
{
    /* Memory before a disk, whose journal can hold up a start by milliseconds. */
    const char *const parents[] = {getenv("TMPDIR"), "/dev/shm", "/tmp"};
    for (size_t i = 0; i < sizeof parents / sizeof *parents; i++) {
        if (!parents[i] || parents[i][0] != '/' || strpbrk(parents[i], UNSAFE))
            continue;
        snprintf(files->folder, sizeof files->folder, "%s/megagrb-XXXXXX", parents[i]);
        if (!mkdtemp(files->folder))
            continue;
        snprintf(files->counter_file, sizeof files->counter_file, "%s/counter_file", files->folder);
        FILE *empty = fopen(files->counter_file, "we");
        if (empty && fclose(empty) == 0 &&
            mg_tool_counter_file_create(files->counter_file) == GrB_SUCCESS)
            return;
        unlink(files->counter_file);
        rmdir(files->folder);
    }
    *files->folder = *files->counter_file = '\0';
    mg_complain(0, "no temporary folder is writable, so each process writes its own report");
}

static void remove_scratch(const scratch *files)
{
    unlink(files->link);
    unlink(files->counter_file);
    rmdir(files->folder);
}

static bool lists(const char *list, const char *path)
{
    for (size_t length; *list; list += length + (list[length] != '\0')) {
        length = strcspn(list, " :");
        if (length == strlen(path) && strncmp(list, path, length) == 0)
            return true;
    }
    return false;
}

static bool add_to_list(const char *variable, const char *entry, bool first)
{
    const char *old = getenv(variable);
    if (!old || !*old)
        return setenv(variable, entry, 1) == 0;
    if (lists(old, entry))
        return true;
    char *both;
    if (asprintf(&both, "%s:%s", first ? entry : old, first ? old : entry) < 0)
        return false;
    const bool set = setenv(variable, both, 1) == 0;
    free(both);
    return set;
}

/* A sanitized libmegagrb needs its runtime loaded before every other library. A plain one replaces
 * nothing in libc, so a sanitized program has no cause to insist on coming first. */
static bool allow_for_sanitizers(void)
{
    char runtime[PATH_MAX];
    if (mg_library_defining(runtime, "__asan_init") || mg_library_defining(runtime, "__tsan_init"))
        return add_to_list("LD_PRELOAD", runtime, true);
    return add_to_list("ASAN_OPTIONS", "verify_asan_link_order=0", true);
}

static bool prepare_environment(scratch *files)
{
    char library[PATH_MAX];
    if (!mg_prefix_library(library))
        return false;
    const bool needs_link = strpbrk(library, UNSAFE);
    if (needs_link && *files->folder)
        snprintf(files->link, sizeof files->link, "%s/libmegagrb.so", files->folder);
    if (needs_link && symlink(library, files->link) != 0)
        return mg_complain(
            false, "LD_PRELOAD cannot name %s, and no temporary link to it could be made", library);
    return (allow_for_sanitizers() &&
            add_to_list("LD_PRELOAD", needs_link ? files->link : library, false) &&
            (!*files->counter_file ||
             setenv(MG_COUNTER_FILE_VARIABLE, files->counter_file, 1) == 0)) ||
           mg_complain(false, "cannot set the environment: %s", strerror(errno));
}

static void warn_of_silence(const char *program)
{
    mg_diagnosis diagnosis;
    mg_diagnose(&diagnosis, program);
    if (diagnosis.verdict == MG_VERDICT_YES)
        mg_complain(0,
                    "warning: nothing was intercepted: %s can be, but seems to have ended before "
                    "it initialised GraphBLAS",
                    program);
    else
        mg_complain(0, "warning: nothing was intercepted: %s: %s; %s", diagnosis.path,
                    diagnosis.finding, diagnosis.advice);
}

/* Returns false if the report could not be written. */
static bool report(const char *counter_file, const char *outer_counter_file, const char *program)
{
    uint64_t processes = 0;
    const char *destination = getenv("MEGAGRB_REPORT");
    if (destination && (!*destination || (outer_counter_file && !mg_common_flag_given("report"))))
        destination = NULL; /* an inherited one is the outer run's to write */
    if (outer_counter_file)
        mg_tool_counter_file_add(outer_counter_file, counter_file);
    if (mg_tool_counter_file_report(&processes, counter_file, destination) != GrB_SUCCESS)
        return mg_complain(!destination, "%s", MGrB_last_error());
    if (processes == 0)
        warn_of_silence(program);
    return true;
}

int mg_run_main(int argc, char **argv)
{
    static const mg_syntax syntax = {
        .operands = "-- PROGRAM [ARGUMENT...]",
        .description =
            "Runs PROGRAM, and every process that it starts, with GraphBLAS and LAGraph calls\n"
            "accelerated. Its exit status and signals pass through. The report covers all the\n"
            "processes, and a warning says if none of them called GraphBLAS.\n",
        .least = 1,
        .most = INT_MAX,
        .ends_at_operand = true};
    int status, wait_status = 0;
    if (!mg_parse_flags(&status, &argc, argv, &syntax))
        return status;
    mg_drop_ignored_variables();

    const char *outer_counter_file = getenv(MG_COUNTER_FILE_VARIABLE);
    scratch files = {0};
    mg_child_hold_signals();
    make_scratch(&files);
    status =
        prepare_environment(&files) ? mg_child_run(&wait_status, argv + 1) : MG_EXIT_RUN_FAILED;
    if (status == MG_EXIT_OK && *files.counter_file &&
        !report(files.counter_file, outer_counter_file, argv[1]) && wait_status == 0)
        status = MG_EXIT_RUN_FAILED;
    remove_scratch(&files);
    return status == MG_EXIT_OK ? mg_child_imitate(wait_status) : status;
}
