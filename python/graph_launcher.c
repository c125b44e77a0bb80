/* megagrb-graph, as the Python package has it.
 *
 * The commands need GraphBLAS, but cannot be linked with it: the suitesparse-graphblas wheel gives
 * its library another name in every release. So they are a module, and this program loads it after
 * the GraphBLAS that the package's `megagrb` script has named. */
#include <dlfcn.h>
#include <stdlib.h>

#include "commands.h"
#include "prefix.h"

int main(int argc, char **argv)
{
    const char *graphblas = getenv(MG_GRAPHBLAS_VARIABLE);
    if (!graphblas)
        return mg_complain(MG_EXIT_USAGE, "run the 'megagrb' script that pip installed");
    /* libmegagrb is linked, so its functions come before these. */
    if (!dlopen(graphblas, RTLD_LAZY | RTLD_GLOBAL))
        return mg_complain(MG_EXIT_FAILURE, "%s; install suitesparse-graphblas", dlerror());

    char path[PATH_MAX];
    if (!mg_prefix_file(path, MG_COMMANDS_MODULE))
        return MG_EXIT_FAILURE;
    void *module = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
    int (*run)(int, char **) = module ? (int (*)(int, char **))dlsym(module, "main") : NULL;
    return run ? run(argc, argv) : mg_complain(MG_EXIT_FAILURE, "%s", dlerror());
}
