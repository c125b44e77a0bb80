/* text.c: small files, each with the graph or the error that it must give. */
#include "checks.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>
#define ZLIB_CONST
#include <zlib.h>

#define MM "%%MatrixMarket matrix "
#define PATH "1>2=0.5 2>3=4 "
#define COUNT(array) (sizeof(array) / sizeof *(array))

/* An expectation that starts with ':' is the start of the error, after the file's name. */
static const struct {
    const char *file, *expected;
    mg_graph_options options;
} cases[] = {
    {"1 2 .5\n2 3 4", PATH, {0}},
    {"\xef\xbb\xbf# c\r\n1\t2\t0.5\r\n\r\n2\t3\t4\r\n", PATH, {0}},
    {"2,3,4,x\r1,2,5e-1,y\r1,2,9,z\r", PATH, {0}},
    {"Roads\n\nfrom;to;cost\n1;2;0,5\n;;\n2;3;4\n", PATH, {0}},
    {"Weight,note,Target,Source\n\"0,5\",\"a,\nb\",2,1\n4,,3,2\n", PATH, {0}},
    {",p,q,km\n0,1.0,2.0,0.5\n1,2.0,3.0,4.0\n", PATH, {0}},
    {"1 2 {'weight': 0.5}\n2 3 {'a': 1, 'weight': 4}\n", PATH, {0}},
    {"p,q,r,s\n1,2,7,.5\n2,3,7,4\n", PATH, {.columns = "p,q,s"}},
    {MM "coordinate real general\n%\n3 3 2\n2 3 4\n1 2 .5\n", PATH, {0}},
    {MM "array real general\n3 3\n0\n0\n0\n.5\n0\n0\n0\n4\n0\n", PATH, {0}},
    {"c x\np sp 3 2\na 1 2 0.5\na 2 3 4\n", PATH, {0}},
    {"p tw 2 1\n1 2\n", "1>2 2>1 ", {0}},
    {MM "coordinate pattern symmetric\n2 2 2\n2 1\n2 2\n", "1>2 2>1 2>2 ", {0}},
    {MM "array integer skew-symmetric\n2 2\n3\n", "1>2=-3 2>1=3 ", {0}},
    {"1 2 -1.5\n2 1 -2.5\n", "1>2=-2.5 2>1=-2.5 ", {.undirected = true}},
    {"18446744073709551615 10\n9 10\n", "9>10 18446744073709551615>10 ", {0}},
    {"1 2 9007199254740993\n", "1>2=9007199254740993 ", {0}},
    {"c d\nb c\n", "b>c c>d ", {0}},
    {"from,to\n\"A, \"\"B\"\"\",C D\n", "A, \"B\">C D ", {0}},
    {"07 7\n", "07>7 ", {.names = true}},
    {"a,b\nc,d\n", "c>d ", {.header = MG_HEADER_YES}},
    {"1;2;1.234\n", "1>2=1234 ", {.decimal = ','}},
    {"1;2;1,234\n2;3;0,5\n", "1>2=1.234 2>3=0.5 ", {0}},
    {"1;2;1.234\n", ":1: the weight '1.234' is ambiguous", {0}},
    {"a,b\nc,d\n", ":1: a header or an edge?", {0}},
    {"p,q,r,s\n1,2,7,5\n", ":1: the weight could be", {0}},
    {"from,to,w\n1,2,0,5\n", ":2: 4 fields under a header of 3", {0}},
    {"a b\nNew York b\n", ":2: 3 fields, but line 1 has 2", {0}},
    {"1 2\n2 x\n", ":2: the vertex 'x' is not a number", {0}},
    {"1 1.23457E+11\n", ":1: the vertex '1.23457E+11' may have lost digits", {0}},
    {"1 2 nan\n", ":1: the weight 'nan' is not a number", {0}},
    {"1 2\n3\n", ":2: the target is missing", {0}},
    {"1,2\n\"3,4\n", ":2: a quote is never closed", {0}},
    {"1 2 3 4 5\n2 3\n", ":1: rows of many lengths", {0}},
    {"1 2 5\n2 3 5\n3 4", ":3: the file is cut short", {0}},
    {"# Nodes: 3 Edges: 2\n1 2\n", ":2: the file is cut short", {0}},
    {"p sp 3 2\na 1 2 1\n", ":2: the file is cut short", {0}},
    {"p tw 2 1\n1 2\n2 1\n", ":3: more entries", {0}},
    {"p tw 2 1\n0 1\n", ":2: vertex 0 is outside", {0}},
    {"p tw 1099511627776 1\n", ":1: 1099511627776 vertices is beyond the limit", {0}},
    {"p tw 9999999 1\n", ":1: the graph needs at least", {.memory = 1 << 20}},
    {MM "coordinate real general\n2 3 0\n", ":2: the matrix is 2 x 3", {0}},
    {MM "array complex general\n", ":1: the matrix is complex", {0}},
    {"PK\3\4", ":1: this is a zip file", {0}},
    {"digraph g {\n", ":1: this is DOT", {0}},
    {"", ": the file has no edges", {0}},
};

/* The edges as "u>v=w ", or the error. Valid until the next call. */
static const char *describe(const void *bytes, size_t size, mg_graph_options options)
{
    static mg_graph_error error;
    mg_graph graph;
    options.weights = true;
    if (!mg_graph_parse(&graph, "", bytes, size, &options, &error))
        return error.text;
    assert_true(is_well_formed(&graph));
    char *at = error.text, source[MG_GRAPH_ID_SIZE], target[MG_GRAPH_ID_SIZE];
    for (uint64_t u = 0; u < graph.n; u++)
        for (uint64_t i = graph.offsets[u]; i < graph.offsets[u + 1]; i++) {
            at += sprintf(at, "%s>%s", mg_graph_id(&graph, u, source),
                          mg_graph_id(&graph, graph.columns[i], target));
            if (graph.int_weights)
                at += sprintf(at, "=%lld", (long long)graph.int_weights[i]);
            if (graph.real_weights)
                at += sprintf(at, "=%g", graph.real_weights[i]);
            at += sprintf(at, " ");
        }
    mg_graph_free(&graph);
    return error.text;
}

static void each_file_gives_its_result(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT(cases); i++) {
        const char *expected = cases[i].expected;
        const char *got = describe(cases[i].file, strlen(cases[i].file), cases[i].options);
        if (strncmp(got, expected, strlen(expected) + (expected[0] != ':')) != 0)
            fail_msg("%s\ngave '%s', not '%s'", cases[i].file, got, expected);
    }
}

static void utf16_is_decoded(void **state)
{
    (void)state;
    static const uint16_t text[] = {0xfeff, 0xe9, '\t', 0xd83d, 0xde00, '\r', '\n'};
    assert_string_equal(describe(text, sizeof text, (mg_graph_options){0}),
                        "\xc3\xa9>\xf0\x9f\x98\x80 ");
}

static void gzip_is_read_only_when_whole(void **state)
{
    (void)state;
    unsigned char packed[128];
    z_stream stream = {.next_in = (const Bytef *)cases[0].file,
                       .avail_in = (uInt)strlen(cases[0].file),
                       .next_out = packed,
                       .avail_out = sizeof packed};
    assert_int_equal(deflateInit2(&stream, 6, Z_DEFLATED, 31, 8, Z_DEFAULT_STRATEGY), Z_OK);
    assert_int_equal(deflate(&stream, Z_FINISH), Z_STREAM_END);
    const size_t size = stream.total_out;
    deflateEnd(&stream);

    assert_string_equal(describe(packed, size, cases[0].options), PATH);
    for (size_t cut = 2; cut < size; cut++)
        assert_non_null(strstr(describe(packed, cut, cases[0].options), "cut short"));
    packed[size - 5] ^= 1;
    assert_non_null(strstr(describe(packed, size, cases[0].options), "corrupt"));
}

static void mutants_are_read_or_refused(void **state)
{
    (void)state;
    static const char alphabet[] = "0019 \t\r\n,;.\"#%-e{}a\xff";
    uint64_t seed = 1;
    for (size_t round = 0; round < 4000; round++) {
        char bytes[128];
        const size_t size = (size_t)sprintf(bytes, "%s\n", cases[round % COUNT(cases)].file);
        for (size_t edit = 0; edit <= round % 3; edit++) {
            seed = seed * UINT64_C(6364136223846793005) + 1;
            bytes[(seed >> 48) % size] = alphabet[(seed >> 32) % sizeof alphabet];
        }
        if (!reads_or_refuses(bytes, size - round % 2,
                              (unsigned)(seed >> 24) & (round & 4 ? 255 : 3)))
            fail_msg("round %zu: %s", round, bytes);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_file_gives_its_result),
                                       cmocka_unit_test(utf16_is_decoded),
                                       cmocka_unit_test(gzip_is_read_only_when_whole),
                                       cmocka_unit_test(mutants_are_read_or_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
