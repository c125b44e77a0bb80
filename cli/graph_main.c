/* The program behind the commands that need GraphBLAS. megagrb starts it with the command first. */
#include <string.h>

#include "commands.h"

static const struct {
    const char *name;
    int (*main)(int argc, char **argv);
} commands[] = {
#define FRONT(name, summary)
#define GRAPH(name, summary) {#name, mg_##name##_main},
#include "commands.def"
};

int main(int argc, char **argv)
{
    for (size_t i = 0; argc > 1 && i < sizeof commands / sizeof *commands; i++)
        if (strcmp(commands[i].name, argv[1]) == 0)
            return mg_finish_output(commands[i].main(argc - 1, argv + 1));
    return mg_complain(MG_EXIT_USAGE, "this program is a part of megagrb; see 'megagrb --help'");
}
