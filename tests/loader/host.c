/* A program that loads plugins and links no GraphBLAS. It runs the steps that its arguments name:
 *
 *   PLUGIN.load[,lazy][,deep][,global]   dlopen ./PLUGIN.so
 *   PLUGIN.unload                        dlclose it
 *   PLUGIN.FUNCTION                      call a function of module.h, and print any error
 *   occupy                               map memory, so that what is loaded next lands elsewhere
 *   fork                                 fork a child that exits at once
 *   daemon                               fork, and leave the remaining steps to the child
 *   seal                                 make mprotect fail from now on */
#include <dlfcn.h>
#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static bool sealed;

int mprotect(void *addr, size_t len, int prot)
{
    if (!sealed)
        return (int)syscall(SYS_mprotect, addr, len, prot);
    errno = EPERM;
    return -1;
}

static bool run_plugin_step(const char *step, const char *action)
{
    static void *object;
    char path[64];
    snprintf(path, sizeof path, "./%.*sso", (int)(action - step), step);
    if (strncmp(action, "load", 4) == 0)
        return dlopen(path, (strstr(action, "lazy") ? RTLD_LAZY : RTLD_NOW) |
                                (strstr(action, "deep") ? RTLD_DEEPBIND : 0) |
                                (strstr(action, "global") ? RTLD_GLOBAL : 0));
    void *plugin = dlopen(path, RTLD_LAZY | RTLD_NOLOAD);
    if (!plugin || dlclose(plugin) != 0)
        return false;
    if (strcmp(action, "unload") == 0)
        return dlclose(plugin) == 0;
    int (*function)(void **) = (int (*)(void **))dlsym(plugin, action);
    const int info = function ? function(&object) : 0;
    if (info)
        printf("%s gave %d\n", step, info);
    return function;
}

static bool run_step(const char *step)
{
    const char *dot = strchr(step, '.');
    if (dot)
        return run_plugin_step(step, dot + 1);
    if (strcmp(step, "occupy") == 0) {
        for (int i = 0; i < 64; i++)
            if (mmap(NULL, 8 << 20, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) == MAP_FAILED)
                return false;
        return true;
    }
    if (strcmp(step, "fork") == 0) {
        int status = 0;
        const pid_t child = fork();
        if (child == 0)
            exit(EXIT_SUCCESS);
        return waitpid(child, &status, 0) == child && status == 0;
    }
    if (strcmp(step, "daemon") == 0) {
        int status = 0;
        const pid_t child = fork();
        if (child > 0)
            _exit(waitpid(child, &status, 0) == child && status == 0 ? EXIT_SUCCESS : EXIT_FAILURE);
        return child == 0;
    }
    sealed = strcmp(step, "seal") == 0;
    return sealed;
}

int main(int argc, char **argv)
{
    setbuf(stdout, NULL);
    for (int i = 1; i < argc; i++)
        if (!run_step(argv[i])) {
            const char *error = dlerror();
            fprintf(stderr, "%s failed: %s\n", argv[i], error ? error : "");
            return EXIT_FAILURE;
        }
    return EXIT_SUCCESS;
}
