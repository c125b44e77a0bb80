/* The program behind the commands that need GraphBLAS. megagrb starts it with the command first. */
#include <string.h>

#include "commands.h"
#include "flags.h"
#include "tool/tool.h"

static const struct {
    const char *name;
    int (*main)(int argc, char **argv);
} commands[] = {
#define FRONT(name, summary)
#define GRAPH(name, summary) {#name, mg_##name##_main},
#include "commands.def"
};

/* Left to the library's exit handler, a report that cannot be written would only get a warning. */
static int write_report(int status)
{
    if (status == MG_EXIT_OK && mg_tool_write_report(mg_common_flag_given("report")) != GrB_SUCCESS)
        return mg_complain(MG_EXIT_FAILURE, "%s", MGrB_last_error());
    return status;
}

int main(int argc, char **argv)
{
    for (size_t i = 0; argc > 1 && i < sizeof commands / sizeof *commands; i++)
        if (strcmp(commands[i].name, argv[1]) == 0)
            return write_report(mg_finish_output(commands[i].main(argc - 1, argv + 1)));
    return mg_complain(MG_EXIT_USAGE, "this program is a part of megagrb; see 'megagrb --help'");
}
