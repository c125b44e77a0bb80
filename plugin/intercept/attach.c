/* Intercepting a GraphBLAS that was loaded before libmegagrb, as when a Python program imports
 * graphblas and then megagrb.
 *
 * The dynamic loader has by then bound the program's calls to the real functions, by writing their
 * addresses into each caller's global offset table (GOT). Those entries are rewritten here to name
 * the wrappers, which leaves the process as a preload would have. Objects that exist already need
 * nothing: an object that has no record is one whose host copy is current. */
#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "host/bind.h"
#include "intercept/lifecycle.h"
#include "runtime/messages.h"
#include "tool/tool.h"

/* GxB_MODE before and since 8.0; GxB_MALLOC_FUNCTION and GxB_FREE_FUNCTION, which start at 8.0. */
static const int OLD_MODE_KEY = 2, MODE_KEY = 7003, MALLOC_KEY = 7037, FREE_KEY = 7040;

/* The walk over the loaded objects may not call dlsym, so every address is looked up before it. */
typedef struct {
    void *real[MG_FUNCTION_COUNT], *wrapper[MG_FUNCTION_COUNT];
    const char *graphblas_path;
} rebinding;

/* What the program headers of one loaded object say. */
typedef struct {
    ElfW(Addr) base;
    const ElfW(Dyn) * dynamic;
    ElfW(Addr) relro_begin, relro_end; /* the pages that the loader made read-only after binding */
} elf_object;

static ElfW(Addr) page_of(ElfW(Addr) address)
{
    return address & -(ElfW(Addr))getpagesize();
}

static ElfW(Xword) dynamic_value(const elf_object *object, ElfW(Sxword) tag)
{
    for (const ElfW(Dyn) *entry = object->dynamic; entry && entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == tag)
            return entry->d_un.d_val;
    return 0;
}

/* Some loaders relocate the dynamic section's addresses in place, and some do not. */
static const void *dynamic_address(const elf_object *object, ElfW(Sxword) tag)
{
    ElfW(Addr) address = dynamic_value(object, tag);
    return (const void *)(address && address < object->base ? address + object->base : address);
}

/* Returns 0 or an errno, as do the two functions that follow. */
static int write_entry(const elf_object *object, _Atomic(void *) *entry, void *value)
{
    ElfW(Addr) page = page_of((ElfW(Addr))entry);
    bool read_only = page >= object->relro_begin && page < object->relro_end;
    if (read_only && mprotect((void *)page, sizeof *entry, PROT_READ | PROT_WRITE) != 0)
        return errno;
    *entry = value;
    return read_only && mprotect((void *)page, sizeof *entry, PROT_READ) != 0 ? errno : 0;
}

/* An entry that lazy binding has yet to fill is left alone: it will find the wrapper by itself. */
static int rebind_table(const rebinding *functions, const elf_object *object,
                        ElfW(Sxword) table_tag, ElfW(Sxword) size_tag)
{
    const ElfW(Rela) *relocations = dynamic_address(object, table_tag);
    const ElfW(Sym) *symbols = dynamic_address(object, DT_SYMTAB);
    const char *names = dynamic_address(object, DT_STRTAB);
    if (!relocations || !symbols || !names)
        return 0;
    size_t count = dynamic_value(object, size_tag) / sizeof *relocations;
    int error = 0;
    for (size_t i = 0; i < count && !error; i++) {
        const char *name = names + symbols[ELF64_R_SYM(relocations[i].r_info)].st_name;
        _Atomic(void *) *entry = (_Atomic(void *) *)(object->base + relocations[i].r_offset);
        mg_function function;
        if (*name && mg_function_find(&function, name, strlen(name)) &&
            functions->wrapper[function] && *entry == functions->real[function])
            error = write_entry(object, entry, functions->wrapper[function]);
    }
    return error;
}

static int rebind_object(struct dl_phdr_info *info, size_t size, void *context)
{
    (void)size;
    const rebinding *functions = context;
    /* GraphBLAS calls its own public names too, but only inside calls that a wrapper has seen. */
    if (strcmp(info->dlpi_name, functions->graphblas_path) == 0)
        return 0;
    elf_object object = {.base = info->dlpi_addr};
    for (int i = 0; i < info->dlpi_phnum; i++) {
        const ElfW(Phdr) *header = &info->dlpi_phdr[i];
        ElfW(Addr) begin = object.base + header->p_vaddr;
        if (header->p_type == PT_DYNAMIC)
            object.dynamic = (const ElfW(Dyn) *)begin;
        if (header->p_type == PT_GNU_RELRO) {
            object.relro_begin = page_of(begin);
            object.relro_end = page_of(begin + header->p_memsz);
        }
    }
    int error = rebind_table(functions, &object, DT_JMPREL, DT_PLTRELSZ);
    return error ? error : rebind_table(functions, &object, DT_RELA, DT_RELASZ);
}

static int rebind_all(const char *graphblas_path)
{
    rebinding functions = {.graphblas_path = graphblas_path};
    for (int i = 0; i < MG_FUNCTION_COUNT; i++) {
        const char *name = mg_function_name((mg_function)i);
        bool of_lagraph = strncmp(name, "LAGr", 4) == 0;
        functions.real[i] =
            (void *)(of_lagraph ? mg_lagraph_function(name) : mg_real((mg_function)i));
        functions.wrapper[i] = functions.real[i] ? dlsym(RTLD_DEFAULT, name) : NULL;
    }
    dlerror(); /* the functions that have no wrapper are no error of the program's */
    return dl_iterate_phdr(rebind_object, &functions);
}

/* Arena 0 is the allocator that GraphBLAS was initialised with. Arenas start at 10.4. */
static bool has_second_arena(void)
{
    int (*is_initialised)(int *, int) = (int (*)(int *, int))mg_real(MG_F_GxB_arena_initialized);
    int initialised = 0;
    for (int arena = 1; !initialised; arena++)
        if (is_initialised(&initialised, arena) != GrB_SUCCESS)
            return false;
    return true;
}

/* Results are handed over in memory from GraphBLAS's allocator, so there must be one known one. */
static bool read_allocator(void **allocate, void **release)
{
    return !has_second_arena() &&
           REAL(GxB_Global_Option_get_FUNCTION, MALLOC_KEY, allocate) == GrB_SUCCESS &&
           REAL(GxB_Global_Option_get_FUNCTION, FREE_KEY, release) == GrB_SUCCESS;
}

GrB_Info mg_tool_attach(void)
{
    const char *path = mg_real_path();
    if (!path || mg_host.usable)
        return GrB_SUCCESS;
    if (mg_host.version[0])
        return mg_fail(GrB_NOT_IMPLEMENTED, "%s is not supported, or has been finalised", path);
    /* Code that is loaded later would bind to the real functions, and change objects unseen. */
    if (dlsym(RTLD_DEFAULT, "GrB_init") == (void *)mg_real(MG_F_GrB_init))
        return mg_fail(GrB_NOT_IMPLEMENTED, "%s is loaded globally, ahead of megagrb", path);

    int32_t mode;
    void *allocate = NULL, *release = NULL;
    bool initialised = REAL(GxB_Global_Option_get_INT32, MODE_KEY, &mode) == GrB_SUCCESS ||
                       REAL(GxB_Global_Option_get_INT32, OLD_MODE_KEY, &mode) == GrB_SUCCESS;
    if (initialised && !read_allocator(&allocate, &release))
        return mg_fail(GrB_NOT_IMPLEMENTED,
                       "GraphBLAS is initialised already, and its allocator is not known");
    int error = rebind_all(path);
    if (error)
        return mg_fail(GrB_PANIC, "cannot redirect calls to GraphBLAS: %s", strerror(error));
    if (!initialised)
        return GrB_SUCCESS;
    mg_begin();
    mg_host_started(mode, (void *(*)(size_t))allocate, (void (*)(void *))release);
    return mg_host.usable ? GrB_SUCCESS : mg_fail(GrB_NOT_IMPLEMENTED, "%s is not supported", path);
}
