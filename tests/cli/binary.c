/* The ELF reader on every prefix of a program, and on copies with damaged headers. Each input is
 * an allocation of its exact size, so that AddressSanitizer sees a read past its end. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "binary.h"

static char program[1 << 20];
static size_t size;

static int read_client(void **state)
{
    (void)state;
    FILE *file = fopen(CLIENT, "rb");
    if (!file)
        return 1;
    size = fread(program, 1, sizeof program, file);
    return fclose(file) != 0 || size == 0 || size == sizeof program;
}

static mg_binary read_copy(size_t length)
{
    char *copy = malloc(length);
    assert_non_null(copy);
    memcpy(copy, program, length);
    mg_binary binary = mg_binary_read(copy, length);
    free(copy);
    return binary;
}

static void reads_a_whole_program(void **state)
{
    (void)state;
    mg_binary binary = read_copy(size);
    assert_int_equal(binary.kind, MG_ELF_NATIVE);
    assert_true(binary.dynamic && binary.imports);
    assert_false(binary.contains || binary.links_megagrb);
    assert_non_null(strstr(binary.library, "libgraphblas"));
}

static void refuses_a_cut_program(void **state)
{
    (void)state;
    for (size_t length = 1; length < size; length += length < 256 ? 1 : 61)
        assert_int_equal(read_copy(length).kind, length < SELFMAG ? MG_NOT_ELF : MG_ELF_DAMAGED);
}

static void survives_damaged_headers(void **state)
{
    (void)state;
    ElfW(Ehdr) header;
    memcpy(&header, program, sizeof header);
    for (size_t at = 0; at < size; at = at == sizeof header ? header.e_shoff : at + 1) {
        program[at] ^= (char)0xff;
        mg_binary binary = read_copy(size);
        program[at] ^= (char)0xff;
        if (at > sizeof header)
            assert_true(binary.kind == MG_ELF_NATIVE && binary.dynamic);
        else if (at < EI_VERSION)
            assert_int_equal(binary.kind, at < SELFMAG ? MG_NOT_ELF : MG_ELF_FOREIGN);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(reads_a_whole_program),
                                       cmocka_unit_test(refuses_a_cut_program),
                                       cmocka_unit_test(survives_damaged_headers)};
    return cmocka_run_group_tests(tests, read_client, NULL);
}
