/* matrix_checks.h: makes operands, and compares a matrix that native code made with the library's.
 */
#ifndef MGTEST_MATRIX_CHECKS_H
#define MGTEST_MATRIX_CHECKS_H

#include <stdlib.h>
#include <string.h>

#include "graph.h"
#include "support.h"

static inline void use_cpu(const char *executor)
{
    mgtest_option("mode", "auto");
    mgtest_cost("most_vertices_per_entry", 0); /* keeps the device out */
    mgtest_option("cpu", executor);
}

static inline GrB_Matrix generate(const char *name, GrB_Type type)
{
    mg_graph graph = mgtest_generate(name, NULL);
    GrB_Matrix A = mgtest_matrix_of(&graph, type);
    mg_graph_free(&graph);
    return A;
}

/* Small whole values, some of them 0. Row 1 and column 2 are nearly full, and the last are empty.
 */
static inline GrB_Matrix with_hubs(GrB_Index rows, GrB_Index columns, uint64_t entries,
                                   uint64_t seed)
{
    GrB_Matrix A;
    MGTEST_OK(GrB_Matrix_new(&A, GrB_FP64, rows, columns));
    for (uint64_t k = 0; k < entries; k++) {
        uint64_t random = mg_mix(seed << 32 | k);
        MGTEST_OK(GrB_Matrix_setElement_FP64(A, (double)(k % 5),
                                             k % 4 == 0 ? 1 : random % (rows - 1),
                                             k % 4 == 1 ? 2 : (random >> 32) % (columns - 1)));
    }
    return A;
}

/* The row indices, the column indices and the FP64 values, in the order of storage. */
static inline GrB_Index *tuples_of(GrB_Matrix A, GrB_Index count)
{
    GrB_Index *lists = mgtest_array(3 * count + 1, sizeof *lists);
    MGTEST_OK(GrB_Matrix_wait(A, GrB_MATERIALIZE));
    MGTEST_OK(GrB_Matrix_extractTuples_FP64(lists, lists + count, (double *)(lists + 2 * count),
                                            &count, A));
    return lists;
}

/* They have the same entries, bit for bit, and both or neither are iso. Frees both. */
static inline void assert_same_matrix(GrB_Matrix got, GrB_Matrix expected)
{
    GrB_Index count, expected_count;
    bool iso, expected_iso;
    MGTEST_OK(GrB_Matrix_nvals(&count, got));
    MGTEST_OK(GrB_Matrix_nvals(&expected_count, expected));
    assert_int_equal(count, expected_count);
    GrB_Index *a = tuples_of(got, count), *b = tuples_of(expected, count);
    assert_true(memcmp(a, b, 3 * count * sizeof *a) == 0);
    MGTEST_OK(GxB_Matrix_iso(&iso, got));
    MGTEST_OK(GxB_Matrix_iso(&expected_iso, expected));
    if (count > 1)
        assert_int_equal(iso, expected_iso);
    free(a);
    free(b);
    GrB_Matrix_free(&got);
    GrB_Matrix_free(&expected);
}

#endif
