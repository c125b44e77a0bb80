#include "host/bind.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "host/host.h"
#include "runtime/messages.h"

_Atomic(mg_code) mg_real_functions[MG_FUNCTION_COUNT];

typedef struct {
    const char *witness; /* a function that it has and we do not wrap */
    const char *hint;    /* part of its file's usual name */
    _Atomic(void *) handle;
} library;

static library graphblas = {"GrB_getVersion", "graphblas", NULL};
static library lagraph = {"LAGraph_CheckGraph", "lagraph", NULL};

/* The library that defines the witness which `scope` sees. */
static void *open_definer(void *scope, const char *witness)
{
    Dl_info where;
    void *address = dlsym(scope, witness);
    if (!address || !dladdr(address, &where))
        return NULL;
    return dlopen(where.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
}

typedef struct {
    const char *hint;
    int skip;
    char path[PATH_MAX];
} search;

static int copy_match(struct dl_phdr_info *object, size_t size, void *context)
{
    (void)size;
    search *state = context;
    const char *slash = strrchr(object->dlpi_name, '/');
    if (!slash || !strcasestr(slash, state->hint) || state->skip-- > 0)
        return 0;
    snprintf(state->path, sizeof state->path, "%s", object->dlpi_name);
    return 1;
}

/* Python loads the library locally, under a name of the wheel's choosing. The loader's lock forbids
 * opening anything during a walk, so each candidate takes a walk of its own. */
static void *search_loaded(const char *witness, const char *hint)
{
    void *found = NULL;
    for (int tried = 0; !found; tried++) {
        search state = {.hint = hint, .skip = tried};
        if (!dl_iterate_phdr(copy_match, &state))
            break;
        void *candidate = dlopen(state.path, RTLD_LAZY | RTLD_NOLOAD);
        if (candidate) {
            found = open_definer(candidate, witness);
            dlclose(candidate);
        }
    }
    return found;
}

static void *find(library *wanted)
{
    void *handle = wanted->handle;
    if (handle)
        return handle;
    handle = open_definer(RTLD_NEXT, wanted->witness);
    if (!handle)
        handle = search_loaded(wanted->witness, wanted->hint);
    if (!handle)
        handle = search_loaded(wanted->witness, "");
    dlerror(); /* our misses are not the program's */
    wanted->handle = handle;
    return handle;
}

static void *symbol(library *where, const char *name)
{
    void *handle = find(where);
    void *address = handle ? dlsym(handle, name) : NULL;
    if (!address)
        dlerror();
    return address;
}

static int missing_function(void)
{
    return GrB_NOT_IMPLEMENTED;
}

mg_code mg_real_resolve(mg_function function)
{
    const char *name = mg_function_name(function);
    bool of_lagraph = strncmp(name, "LAGr", 4) == 0;
    mg_code code = (mg_code)symbol(of_lagraph ? &lagraph : &graphblas, name);
    if (!code) {
        if (!(of_lagraph ? lagraph.handle : graphblas.handle)) {
            mg_warn("%s was called, but no shared %s is loaded; link with -Wl,--no-as-needed", name,
                    of_lagraph ? "LAGraph" : "GraphBLAS");
            return (mg_code)missing_function; /* not remembered: it may yet be loaded */
        }
        code = (mg_code)missing_function;
    }
    atomic_store_explicit(&mg_real_functions[function], code, memory_order_release);
    return code;
}

void *mg_real_object(const char *name)
{
    void **address = symbol(&graphblas, name);
    return address ? *address : NULL;
}

mg_code mg_lagraph_function(const char *name)
{
    return (mg_code)symbol(&lagraph, name);
}

static const struct link_map *real_map(void)
{
    struct link_map *map = NULL;
    void *handle = find(&graphblas);
    return handle && dlinfo(handle, RTLD_DI_LINKMAP, &map) == 0 ? map : NULL;
}

const char *mg_real_path(void)
{
    const struct link_map *map = real_map();
    return map ? map->l_name : NULL;
}

static const void *dynamic_table(const struct link_map *map, ElfW(Sxword) tag)
{
    for (const ElfW(Dyn) *entry = map->l_ld; entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == tag) { /* some loaders relocate these in place, and some do not */
            ElfW(Addr) address = entry->d_un.d_ptr;
            return (const void *)(address < map->l_addr ? address + map->l_addr : address);
        }
    return NULL;
}

/* Only the hash tables know the number of dynamic symbols. */
static size_t symbol_count(const struct link_map *map)
{
    const uint32_t *classic = dynamic_table(map, DT_HASH), *gnu = dynamic_table(map, DT_GNU_HASH);
    if (classic || !gnu)
        return classic ? classic[1] : 0;
    uint32_t bucket_count = gnu[0], first_hashed = gnu[1], last = 0;
    const uint32_t *buckets = gnu + 4 + gnu[2] * (sizeof(ElfW(Addr)) / sizeof *gnu);
    for (uint32_t i = 0; i < bucket_count; i++)
        last = buckets[i] > last ? buckets[i] : last;
    if (last < first_hashed)
        return first_hashed;
    while (!(buckets[bucket_count + last - first_hashed] & 1))
        last++;
    return (size_t)last + 1;
}

static const char *unknown_function;

static void find_unknown_function(void)
{
    const struct link_map *map = real_map();
    const ElfW(Sym) *symbols = map ? dynamic_table(map, DT_SYMTAB) : NULL;
    const char *strings = map ? dynamic_table(map, DT_STRTAB) : NULL;
    size_t count = symbols && strings ? symbol_count(map) : 0;
    for (size_t i = 0; i < count && !unknown_function; i++) {
        const char *name = strings + symbols[i].st_name;
        mg_function known;
        if (ELF64_ST_TYPE(symbols[i].st_info) == STT_FUNC && symbols[i].st_shndx != SHN_UNDEF &&
            (strncmp(name, "GrB_", 4) == 0 || strncmp(name, "GxB_", 4) == 0) &&
            !mg_function_find(&known, name, strlen(name)))
            unknown_function = name;
    }
    if (unknown_function)
        mg_warn("this GraphBLAS has %s, which this megagrb does not know: single operations stay "
                "on the CPU, and each algorithm uploads its matrix again",
                unknown_function);
}

const char *mg_unknown_function(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_unknown_function);
    return unknown_function;
}
