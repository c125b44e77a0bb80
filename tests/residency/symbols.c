/* The table of functions against what the real library and libmegagrb export. */
#include "support.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static const char *const table[] = {
#define MG_FUNCTION(name, ...) #name,
#include "runtime/table.h"
};

/* Calls visit for each entry of the file's section of that type, with the section's strings. */
static int walk_section(const char *path, ElfW(Word) type, int (*visit)(const void *, const char *))
{
    const int file = open(path, O_RDONLY);
    const size_t size = (size_t)lseek(file, 0, SEEK_END);
    char *image = mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0);
    assert_true(image != MAP_FAILED);
    const ElfW(Ehdr) *header = (const void *)image;
    const ElfW(Shdr) *sections = (const void *)(image + header->e_shoff);
    int sum = 0;
    for (const ElfW(Shdr) *s = sections; s < sections + header->e_shnum; s++)
        for (size_t at = 0; s->sh_type == type && at < s->sh_size; at += s->sh_entsize)
            sum += visit(image + s->sh_offset + at, image + sections[s->sh_link].sh_offset);
    munmap(image, size);
    close(file);
    return sum;
}

static const char *path_of(const char *symbol)
{
    Dl_info where = {0};
    assert_true(dladdr(dlsym(RTLD_DEFAULT, symbol), &where));
    return where.dli_fname;
}

static bool starts(const char *name, const char *prefix)
{
    return strncmp(name, prefix, strlen(prefix)) == 0;
}

/* The name of a function of the GraphBLAS API that the file defines, or NULL. */
static const char *api_function(const ElfW(Sym) * symbol, const char *strings)
{
    const char *name = strings + symbol->st_name;
    return ELF64_ST_TYPE(symbol->st_info) == STT_FUNC && symbol->st_shndx != SHN_UNDEF &&
                   (starts(name, "GrB_") || starts(name, "GxB_"))
               ? name
               : NULL;
}

static int check_listed(const void *symbol, const char *strings)
{
    const char *name = api_function(symbol, strings);
    for (size_t i = 0; name && i < MGTEST_COUNT(table); i++)
        if (strcmp(name, table[i]) == 0)
            return 1;
    if (name)
        fail_msg("the table lacks %s", name);
    return 0;
}

static void the_table_has_every_function(void **state)
{
    (void)state;
    assert_true(walk_section(mgtest_graphblas_path(), SHT_DYNSYM, check_listed) > 700);
    assert_true(walk_section(path_of("MGrB_version"), SHT_DYNSYM, check_listed) > 500);
}

/* By its name alone, each of these reads or writes the entries of a matrix, vector or scalar. */
static int check_wrapped(const void *symbol, const char *strings)
{
    static const char *const verbs[] = {"Element",
                                        "Tuples",
                                        "_assign",
                                        "_subassign",
                                        "_apply",
                                        "_select_",
                                        "_reduce",
                                        "_eWise",
                                        "_extract",
                                        "_build",
                                        "pack_",
                                        "_export",
                                        "load",
                                        "_mxm",
                                        "_mxv",
                                        "_vxm",
                                        "_kron",
                                        "_transpose",
                                        "_resize",
                                        "_clear",
                                        "_dup",
                                        "_nvals",
                                        "_attach",
                                        "_sort",
                                        "_concat",
                                        "_split",
                                        "_diag",
                                        "_reshape",
                                        "Matrix_free",
                                        "Vector_free",
                                        "Scalar_free",
                                        "Matrix_serialize",
                                        "Vector_serialize"};
    const char *name = api_function(symbol, strings);
    for (size_t i = 0; name && i < MGTEST_COUNT(verbs); i++)
        if (strstr(name, verbs[i])) {
            if (strcmp(path_of(name), path_of("MGrB_version")) != 0)
                fail_msg("%s is not wrapped", name);
            return 1;
        }
    return 0;
}

static void programs_bind_to_the_wrappers(void **state)
{
    (void)state;
    assert_true(walk_section(mgtest_graphblas_path(), SHT_DYNSYM, check_wrapped) > 400);
    assert_string_equal(path_of("GB_Iterator_attach"), path_of("MGrB_version"));
}

static int check_public(const void *entry, const char *strings)
{
    const ElfW(Sym) *symbol = entry;
    const char *name = strings + symbol->st_name;
    if (symbol->st_shndx == SHN_UNDEF || ELF64_ST_BIND(symbol->st_info) == STB_LOCAL)
        return 0;
    if (!api_function(symbol, strings) && !starts(name, "LAGr") && !starts(name, "MGrB_") &&
        !starts(name, "mg_tool_") && !starts(name, "GB_Iterator_attach") &&
        !starts(name, "__gmon_start__"))
        fail_msg("libmegagrb exports %s", name);
    return 1;
}

static int check_needed(const void *entry, const char *strings)
{
    static const char *const allowed[] = {"libc.so", "ld-linux", "libdl.so", "libpthread.so"};
    const ElfW(Dyn) *tag = entry;
    if (tag->d_tag != DT_NEEDED)
        return 0;
    const char *name = strings + tag->d_un.d_val;
    for (size_t i = 0; i < MGTEST_COUNT(allowed); i++)
        if (starts(name, allowed[i]))
            return 1;
    if (!strstr(name, "san.so"))
        fail_msg("libmegagrb needs %s", name);
    return 1;
}

static void it_forces_nothing_on_the_program(void **state)
{
    (void)state;
    assert_true(walk_section(path_of("MGrB_version"), SHT_DYNSYM, check_public) > 0);
    assert_true(walk_section(path_of("MGrB_version"), SHT_DYNAMIC, check_needed) > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_table_has_every_function),
                                       cmocka_unit_test(programs_bind_to_the_wrappers),
                                       cmocka_unit_test(it_forces_nothing_on_the_program)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
