/* text.c: reads the small files of cases.h: as they are, as their messages advise, and damaged. */
#include "cases.h"
#include "checks.h"

#include <ctype.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>
#define ZLIB_CONST
#include <zlib.h>

static const file_case *const lists[] = {format_cases, table_cases};

/* Sets the flags in `text`, which is cut up and must outlive the options. */
static void set_flags(mg_graph_options *options, char *text)
{
    for (const char *flag = strtok(text, " "); flag; flag = strtok(NULL, " ")) {
        const bool has_value =
            strstr("--decimal --columns --input-format --member --encoding --weights", flag);
        mg_graph_error error;
        if (!mg_graph_set_option(options, flag + 2, has_value ? strtok(NULL, " ") : "1", &error))
            fail_msg("%s", error.text);
    }
}

static void print_edges(FILE *out, const mg_graph *graph, bool undirected)
{
    char source[MG_GRAPH_ID_SIZE], target[MG_GRAPH_ID_SIZE];
    for (uint64_t u = 0; u < graph->n; u++) {
        bool isolated = graph->offsets[u] == graph->offsets[u + 1];
        for (uint64_t i = 0; i < graph->entries; i++)
            isolated &= graph->columns[i] != u;
        if (isolated)
            fprintf(out, "%s ", mg_graph_id(graph, u, source));
        for (uint64_t i = graph->offsets[u]; i < graph->offsets[u + 1]; i++) {
            if (undirected && graph->columns[i] < u)
                continue;
            fprintf(out, "%s%c%s", mg_graph_id(graph, u, source), undirected ? '-' : '>',
                    mg_graph_id(graph, graph->columns[i], target));
            if (graph->int_weights)
                fprintf(out, "=%lld", (long long)graph->int_weights[i]);
            if (graph->real_weights)
                fprintf(out, "=%g", graph->real_weights[i]);
            fputc(' ', out);
        }
    }
}

/* What reading gives, in the notation of cases.h. Valid until the next call. */
static const char *describe_with(const char *name, const void *bytes, size_t size,
                                 mg_graph_options options)
{
    static mg_graph_error error;
    mg_graph graph;
    mg_graph_summary summary;
    options.summary = &summary;
    options.memory = 1 << 30;
    if (!mg_graph_parse(&graph, name, bytes, size, &options, &error))
        return error.text + strlen(name);
    assert_true(is_well_formed(&graph));
    FILE *out = fmemopen(error.text, sizeof error.text, "w");
    print_edges(out, &graph, summary.undirected);
    if (summary.warning_count > 0)
        fprintf(out, "! %s", summary.warnings[0]);
    fclose(out);
    mg_graph_free(&graph);
    return error.text;
}

static const char *describe(const void *bytes, size_t size)
{
    return describe_with("", bytes, size, (mg_graph_options){.weights = true});
}

static bool gives(const file_case *file, mg_graph_options options, const char *expected,
                  char got[1024])
{
    snprintf(got, 1024, "%s",
             describe_with(file->name ? file->name : "", file->text, strlen(file->text), options));
    const bool only_the_start = expected[0] == ':' || strstr(expected, "! ");
    if (strncmp(got, expected, strlen(expected) + !only_the_start) == 0)
        return true;
    print_error("%s\ngave '%s',\nnot '%s'\n\n", file->text, got, expected);
    return false;
}

static bool passes(const file_case *file)
{
    char flags[128], advice[128], got[1024];
    mg_graph_options options = {.weights = true};
    snprintf(flags, sizeof flags, "%s", file->flags ? file->flags : "");
    set_flags(&options, flags);
    if (!gives(file, options, file->expected, got))
        return false;
    if (!file->advice)
        return true;
    const char *found = strstr(got, file->advice);
    while (found && isalnum((unsigned char)found[strlen(file->advice)]))
        found = strstr(found + 1, file->advice);
    if (!found) {
        print_error("'%s' does not advise %s\n\n", got, file->advice);
        return false;
    }
    snprintf(advice, sizeof advice, "%s", file->advice);
    set_flags(&options, advice);
    return gives(file, options, file->advised, got);
}

static void each_file_gives_its_result(void **state)
{
    (void)state;
    int failures = 0;
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++)
        for (const file_case *file = lists[i]; file->text; file++)
            failures += !passes(file);
    assert_int_equal(failures, 0);
}

/* Rows longer than the reader's look-ahead of a megabyte: a star, whose hub has them all. */
static void long_rows_are_read(void **state)
{
    (void)state;
    enum { LEAVES = 200000 };
    for (int metis = 0; metis < 2; metis++) {
        char *text;
        size_t size;
        FILE *out = open_memstream(&text, &size);
        if (metis)
            fprintf(out, "%d %d\n", LEAVES + 1, LEAVES);
        for (int leaf = 0; leaf < LEAVES; leaf++)
            fprintf(out, "%d ", leaf + 2);
        for (int leaf = 0; leaf < LEAVES; leaf++)
            fputs(metis || leaf == 0 ? "\n1" : " 1", out);
        fclose(out);
        assert_int_equal(describe(text, size)[0], ':');
        mg_graph graph;
        mg_graph_error error;
        const mg_graph_options options = {.format = metis ? "metis" : "edge-index"};
        if (!mg_graph_parse(&graph, "star", text, size, &options, &error))
            fail_msg("%s", error.text);
        assert_int_equal(graph.n, LEAVES + 1);
        assert_int_equal(graph.entries, (uint64_t)LEAVES << metis);
        mg_graph_free(&graph);
        free(text);
    }
}

/* The quick path for decimal fractions must round as strtod does, also halfway between doubles. */
static void weights_are_correctly_rounded(void **state)
{
    (void)state;
    enum { COUNT = 40000 };
    static double expected[COUNT];
    char *text, number[48];
    size_t size;
    FILE *out = open_memstream(&text, &size);
    for (int i = 0; i < COUNT; i++) {
        const uint64_t bits = mg_random_word(1, (uint64_t)i);
        const long double halfway = ldexpl((long double)(bits >> 10 | 1), i % 60 - 70);
        snprintf(number, sizeof number, i % 2 ? "%.*Le" : "%.*Lf", i % 3 ? 18 : 4 + i % 16,
                 i % 5 ? halfway : -halfway);
        expected[i] = strtod(number, NULL);
        fprintf(out, "0 %d %s\n", i, number);
    }
    fclose(out);
    mg_graph graph;
    mg_graph_error error;
    assert_true(
        mg_graph_parse(&graph, "", text, size, &(mg_graph_options){.weights = true}, &error));
    for (int i = 0; i < COUNT; i++)
        assert_true(graph.real_weights[i] == expected[i]);
    mg_graph_free(&graph);
    free(text);
}

static void utf16_is_decoded(void **state)
{
    (void)state;
    static const uint16_t text[] = {0xfeff, 0xe9, '\t', 0xd83d, 0xde00, '\r', '\n'};
    assert_string_equal(describe(text, sizeof text), "\xc3\xa9>\xf0\x9f\x98\x80 ");
    assert_non_null(strstr(describe(text, 8), "cut short"));
    assert_non_null(strstr(describe(text + 1, sizeof text - 2), "--encoding UTF-16LE"));
    assert_string_equal(
        describe_with("", text + 1, sizeof text - 2, (mg_graph_options){.encoding = "UTF-16LE"}),
        "\xc3\xa9>\xf0\x9f\x98\x80 ");
}

static void gzip_is_read_only_when_whole(void **state)
{
    (void)state;
    unsigned char packed[128] = {0};
    z_stream stream = {.next_in = (const Bytef *)"1 2\n",
                       .avail_in = (uInt)strlen("1 2\n"),
                       .next_out = packed,
                       .avail_out = sizeof packed};
    assert_int_equal(deflateInit2(&stream, 6, Z_DEFLATED, 31, 8, Z_DEFAULT_STRATEGY), Z_OK);
    assert_int_equal(deflate(&stream, Z_FINISH), Z_STREAM_END);
    const size_t size = stream.total_out;
    deflateEnd(&stream);

    assert_string_equal(describe(packed, size), "1>2 ");
    for (size_t cut = 2; cut < size; cut++)
        assert_non_null(strstr(describe(packed, cut), "gzip data cannot be read"));

    /* Two members and zeros for padding; then each byte of the trailers and the next magic wrong.
     */
    memcpy(packed + size, packed, size);
    assert_string_equal(describe(packed, 2 * size + 9), "1>2 ");
    for (size_t at = size - 8; at < 2 * size; at += at == size + 2 ? size - 10 : 1) {
        packed[at] ^= 1;
        assert_non_null(strstr(describe(packed, 2 * size), "gzip data cannot be read"));
        packed[at] ^= 1;
    }
}

/* Each way of saving a table that must not matter, in every combination. */
static void the_way_of_saving_does_not_matter(void **state)
{
    (void)state;
    static const char *const files[] = {
        "source~target~weight\n1~2~0.5\n2~3~4\n",
        "# Directed graph\n# Nodes: 3 Edges: 2\n# FromNodeId~ToNodeId~Weight\n1~2~0.5\n2~3~4\n",
        "%%MatrixMarket matrix coordinate real general\n3~3~2\n1~2~0.5\n2~3~4\n"};
    static const char *const ends[] = {"\n", "\r\n", "\r", "\n\n"};
    static const char *const tops[] = {"", "\xef\xbb\xbf", "Roads\n",
                                       "Roads of the town, May 2020\n\n", "~~\n"};
    int failures = 0;
    for (int i = 0; i < 3 * 4 * 5 * 5 * 2; i++) {
        char plain[256], text[512], got[1024], *out = text;
        snprintf(plain, sizeof plain, "%s%s", tops[i / 12 % 5], files[i % 3]);
        for (const char *c = plain; *c; c++)
            if (*c == '\n')
                out = stpcpy(out, ends[i / 3 % 4]);
            else
                *out++ = (char)(*c == '~' ? ",;\t| "[i / 60 % 5]
                                : i / 300 ? toupper((unsigned char)*c)
                                          : *c);
        *out = '\0';
        failures += !gives(&(file_case){.text = text}, (mg_graph_options){.weights = true},
                           "1>2=0.5 2>3=4 ", got);
    }
    assert_int_equal(failures, 0);
}

static void mutants_are_read_or_refused(void **state)
{
    (void)state;
    static const char alphabet[] = "0019 \t\r\n,;:.\"#%-e{}()*a\xff";
    uint64_t seed = 1;
    for (size_t round = 0; round < 64; round++)
        for (const file_case *file = lists[round % 2]; file->text; file++) {
            char bytes[256];
            const size_t size = (size_t)snprintf(bytes, sizeof bytes, "%s\n", file->text);
            for (size_t edit = 0; edit <= round % 3; edit++) {
                seed = seed * UINT64_C(6364136223846793005) + 1;
                bytes[(seed >> 48) % size] = alphabet[(seed >> 32) % sizeof alphabet];
            }
            if (!reads_or_refuses(bytes, size - round / 2 % 2,
                                  (unsigned)(seed >> 16) & (round & 4 ? 0xffff : 3)))
                fail_msg("round %zu: %s", round, bytes);
        }
}

/* Writes each case as a first input for the fuzzer, whose last two bytes pick the options. */
static int write_corpus(const char *folder)
{
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++)
        for (const file_case *file = lists[i]; file->text; file++) {
            char path[4096];
            snprintf(path, sizeof path, "%s/case-%zu-%td", folder, i, file - lists[i]);
            FILE *out = fopen(path, "we");
            if (!out || fprintf(out, "%s%c%c", file->text, 1, 0) < 0 || fclose(out) != 0)
                return EXIT_FAILURE;
        }
    return EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    if (argc == 2)
        return write_corpus(argv[1]);
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_file_gives_its_result),
                                       cmocka_unit_test(long_rows_are_read),
                                       cmocka_unit_test(weights_are_correctly_rounded),
                                       cmocka_unit_test(utf16_is_decoded),
                                       cmocka_unit_test(gzip_is_read_only_when_whole),
                                       cmocka_unit_test(the_way_of_saving_does_not_matter),
                                       cmocka_unit_test(mutants_are_read_or_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
