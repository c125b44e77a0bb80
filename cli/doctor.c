/* megagrb doctor: what this machine has, and whether a program can be intercepted. */
#include <dlfcn.h>
#include <link.h>
#include <stdlib.h>
#include <unistd.h>

#include "commands.h"
#include "diagnosis.h"
#include "flags.h"
#include "prefix.h"
#include "tool/tool.h"

static void show(const char *topic, const char *text)
{
    printf("%-12s %s\n", topic, text);
}

/* The first of a NULL-terminated list that loads. Empty names are skipped. */
static void *open_any(const char *const *names)
{
    void *library = NULL;
    for (; *names && !library; names++)
        library = **names ? dlopen(*names, RTLD_LAZY | RTLD_LOCAL) : NULL;
    return library;
}

/* Returns whether the device can serve it. */
static bool show_graphblas(void)
{
    char text[PATH_MAX + 256];
    const char *of_python = getenv(MG_GRAPHBLAS_VARIABLE);
    if (!open_any((const char *[]){of_python ? of_python : MG_GRAPHBLAS_LIBRARY,
                                   "libgraphblas.so.10", "libgraphblas.so.9", "libgraphblas.so.8",
                                   "libgraphblas.so.7", NULL})) {
        show("GraphBLAS", "not found; 'run' still serves a program that brings its own");
        return false;
    }
    GrB_init(GrB_NONBLOCKING);
    const bool usable = mg_tool_describe_host(text, sizeof text);
    show("GraphBLAS", text);
    return usable;
}

static void show_lagraph(void)
{
    void *library = open_any((const char *[]){MG_LAGRAPH_LIBRARY, "liblagraph.so.1", NULL});
    int (*get_version)(int *, char *, char *) =
        library ? (int (*)(int *, char *, char *))dlsym(library, "LAGraph_Version") : NULL;
    int version[3];
    char date[256];
    struct link_map *map;
    if (get_version && get_version(version, date, NULL) == 0 &&
        dlinfo(library, RTLD_DI_LINKMAP, &map) == 0)
        printf("%-12s %d.%d.%d, %s\n", "LAGraph", version[0], version[1], version[2], map->l_name);
    else
        show("LAGraph", "not found; it is optional, and a program's own copy is accelerated");
}

static void show_backend(void)
{
    char path[PATH_MAX];
    const bool built = mg_prefix_file(path, "libmegagrb_cuda.so") && access(path, R_OK) == 0;
    show("backend",
         built ? path : "CUDA was left out; build again with the CUDA toolkit installed");
}

static void show_driver(void)
{
    void *driver = open_any((const char *[]){"libcuda.so.1", NULL});
    int (*get_version)(int *) = driver ? (int (*)(int *))dlsym(driver, "cuDriverGetVersion") : NULL;
    int version;
    if (get_version && get_version(&version) == 0)
        printf("%-12s NVIDIA, for CUDA up to %d.%d\n", "driver", version / 1000,
               version % 1000 / 10);
    else
        show("driver", "not found; install NVIDIA's, or start the container with GPU access");
}

/* Returns false if there is a device, and a kernel does not work on it. */
static bool show_device(bool has_graphblas)
{
    char text[1024];
    if (!mg_tool_start_device(text, sizeof text)) {
        printf("%-12s none, so every call runs on the CPU: %s\n", "GPU", text);
        return true;
    }
    printf("%-12s %s%s; it passed its self-check\n", "GPU",
           mg_tool_device_is_simulated() ? "simulated: " : "", text);
    fflush(stdout);
    const bool passed = !has_graphblas || mg_tool_check_kernels(text, sizeof text);
    show("kernels", has_graphblas ? text : "not checked, since their runs need GraphBLAS");
    return passed;
}

static int show_program(const char *program)
{
    static const char *const verdicts[] = {"yes", "perhaps", "no"};
    mg_diagnosis diagnosis;
    mg_diagnose(&diagnosis, program);
    putchar('\n');
    show("program", program);
    show("inspected", diagnosis.path);
    printf("%-12s %s: %s\n", "intercepted", verdicts[diagnosis.verdict], diagnosis.finding);
    show("what to do", diagnosis.advice);
    return diagnosis.verdict == MG_VERDICT_NO ? MG_EXIT_FAILURE : MG_EXIT_OK;
}

int mg_doctor_main(int argc, char **argv)
{
    static const mg_syntax syntax = {
        .operands = "[PROGRAM]",
        .description =
            "Shows the GraphBLAS, LAGraph, backend, driver and GPU that were found, and runs each\n"
            "kernel on a known answer. Inspects PROGRAM, without running it. Exits with 1 if a\n"
            "kernel fails, or PROGRAM cannot be intercepted.\n",
        .most = 1};
    int status;
    char library[PATH_MAX];
    if (!mg_parse_flags(&status, &argc, argv, &syntax))
        return status;
    if (!mg_prefix_library(library))
        return MG_EXIT_FAILURE;
    printf("%-12s %s, %s\n", "megagrb", MGrB_version(), library);
    const bool has_graphblas = show_graphblas();
    show_lagraph();
    show_backend();
    show_driver();
    const bool kernels_work = show_device(has_graphblas);
    status = argc > 1 ? show_program(argv[1]) : MG_EXIT_OK;
    return kernels_work ? status : MG_EXIT_FAILURE;
}
