/* The product under a sparse mask, as in triangle counting, clustering and k-truss. */
#include "traps.h"

/* A triangle with a tail. The tail's edge is in the mask, but in no triangle. */
static void a_masked_place_without_a_term_has_no_entry(void)
{
    GrB_Matrix A = grid(T_BOOL, ". 1 1 . | 1 . 1 . | 1 1 . 1 | . . 1 ."),
               C = new_empty(T_UINT32, 4, 4);
    DEVICE(GrB_mxm(C, A, NULL, GxB_PLUS_PAIR_UINT32, A, A, GrB_DESC_ST1));
    assert_int_equal(count_of(C), 6);
    HOLDS(C, ". 1 1 . | 1 . 1 . | 1 1 . . | . . . .");
}

static void a_sum_that_cancels_is_an_entry(void)
{
    GrB_Matrix A = grid(T_INT32, "1 -1 | 2 ."), B = grid(T_INT32, "3 . | 3 5");
    GrB_Matrix M = grid(T_BOOL, "1 . | 1 1"), C = new_empty(T_INT32, 2, 2);
    DEVICE(GrB_mxm(C, M, NULL, GrB_PLUS_TIMES_SEMIRING_INT32, A, B, GrB_DESC_S));
    assert_int_equal(count_of(C), 2);
    HOLDS(C, "0 . | 6 .");
}

static void old_entries_outside_the_mask_stay_unless_replaced(void)
{
    GrB_Matrix A = grid(T_INT32, "1 2 | . 3"), M = grid(T_BOOL, "1 . | 1 .");
    GrB_Matrix kept = grid(T_INT32, "9 9 | 9 ."), replaced = grid(T_INT32, "9 9 | 9 .");
    GrB_Matrix added = grid(T_INT32, "9 9 | 9 .");
    DEVICE(GrB_mxm(kept, M, NULL, GrB_PLUS_TIMES_SEMIRING_INT32, A, A, GrB_DESC_S));
    DEVICE(GrB_mxm(replaced, M, NULL, GrB_PLUS_TIMES_SEMIRING_INT32, A, A, GrB_DESC_RS));
    DEVICE(GrB_mxm(added, M, GrB_PLUS_INT32, GrB_PLUS_TIMES_SEMIRING_INT32, A, A, GrB_DESC_S));
    HOLDS(kept, "1 9 | . .");
    HOLDS(replaced, "1 . | . .");
    HOLDS(added, "10 9 | 9 .");
}

static void a_value_mask_tests_bits(void)
{
    GrB_Matrix A = grid(T_INT32, "1 2 | 3 4"), M = grid(T_FP64, "0 -0.0 | nan .");
    GrB_Matrix C = new_empty(T_INT32, 2, 2);
    DEVICE(GrB_mxm(C, M, NULL, GrB_PLUS_TIMES_SEMIRING_INT32, A, A, NULL));
    HOLDS(C, ". 10 | 15 .");
}

/* As in the local clustering coefficient. Nothing here is symmetric. */
static void the_operands_and_the_mask_may_all_differ(void)
{
    GrB_Matrix A = grid(T_BOOL, "1 1 . | . 1 1 | 1 . ."), M = grid(T_BOOL, "1 1 1 | . . 1 | 1 1 .");
    GrB_Matrix B = grid(T_FP64, ". 1 2 | 4 . 8 | 16 32 ."), C = new_empty(T_FP64, 3, 3);
    DEVICE(GrB_mxm(C, M, NULL, GxB_PLUS_SECOND_FP64, A, B, GrB_DESC_RST1));
    HOLDS(C, "1 4 48 | . . 32 | . 4 .");
    DEVICE(GrB_mxm(C, M, NULL, GxB_PLUS_SECOND_FP64, A, B, GrB_DESC_RS));
    HOLDS(C, "4 1 10 | . . 8 | . 1 .");
    DEVICE(GrB_mxm(C, M, NULL, GxB_PLUS_FIRST_FP64, B, A, GrB_DESC_RST0));
    HOLDS(C, "16 4 4 | . . . | 2 10 .");
}

/* From its second round, C is the output, the mask and both inputs. */
static void k_truss_moves_no_matrix_after_its_first_round(void)
{
    object *A = graph_object("kron:6", T_BOOL);
    object *C = object_of(table_new(T_UINT32, A->model.rows, A->model.rows), false);
    transfers start = transfers_now();
    int rounds = 0;
    for (object *S = A;; S = C) {
        size_t before = S->model.count;
        run_modelled((call){MXM, C, S, S, S, .op = {OP_PAIR, T_UINT32},
                            .monoid = {OP_PLUS, T_UINT32}, .replace = true, .structural = true,
                            .transpose_b = true});
        run_modelled((call){SELECT, C, .A = C, .op = {OP_VALUEGE, T_UINT32}, .x = {6, T_UINT32}});
        assert_int_equal(count_of(C->handle), C->model.count);
        if (rounds++ == 0)
            start = transfers_now();
        if (C->model.count == before)
            break;
    }
    assert_true(rounds > 2 && C->model.count > 0);

    uint64_t support = 0, due = 0;
    DEVICE(GrB_Matrix_reduce_UINT64(&support, NULL, GrB_PLUS_MONOID_UINT64, C->handle, NULL));
    for (size_t k = 0; k < C->model.count; k++)
        due += (uint64_t)C->model.cells[k].value;
    assert_int_equal(support, due);
    AT_MOST(start, matrix_uploads, 0);
    AT_MOST(start, matrix_downloads, 0);
    assert_as_modelled(C);
}

/* Without replace, the call reads its output. python-graphblas makes a new one for most results. */
static void an_empty_output_is_not_uploaded(void)
{
    GrB_Matrix A = grid(T_INT32, "1 2 | . 3");
    GrB_Matrix first = new_empty(T_INT32, 2, 2), second = new_empty(T_INT32, 2, 2);
    DEVICE(GrB_mxm(first, A, NULL, GrB_PLUS_TIMES_SEMIRING_INT32, A, A, GrB_DESC_S));
    transfers start = transfers_now();
    DEVICE(GrB_mxm(second, A, NULL, GrB_PLUS_TIMES_SEMIRING_INT32, A, A, GrB_DESC_S));
    AT_MOST(start, matrix_uploads, 0);
    AT_MOST(start, bytes_to_device, 0);
    HOLDS(second, "1 8 | . 9");
}

/* A wheel: each spoke is in two triangles, and each edge of the rim in one. */
static void multiply_a_wheel(void)
{
    enum { RIM = 1100 };
    table wheel = table_new(T_BOOL, RIM + 1, RIM + 1);
    for (GrB_Index v = 1; v <= RIM; v++) {
        table_append(&wheel, 0, v, 1);
        table_append(&wheel, v, 0, 1);
        table_append(&wheel, v, v % RIM + 1, 1);
        table_append(&wheel, v % RIM + 1, v, 1);
    }
    table_sort(&wheel);
    GrB_Matrix A = object_of(wheel, false)->handle;
    object *C = object_of(table_new(T_INT64, RIM + 1, RIM + 1), false);
    DEVICE(GrB_mxm(C->handle, A, NULL, GxB_PLUS_PAIR_INT64, A, A, GrB_DESC_ST1));
    for (const cell *c = wheel.cells; c < wheel.cells + wheel.count; c++)
        table_append(&C->model, c->i, c->j, c->i == 0 || c->j == 0 ? 2 : 1);
    assert_as_modelled(C);
}

static void a_hub_meets_every_short_row(void **state)
{
    (void)state;
    MGTEST_EACH_TOPOLOGY (topology)
        run_stored(multiply_a_wheel, (storage){0});
}

int test_masked_products(void)
{
    const struct CMUnitTest tests[] = {
        TRAP(a_masked_place_without_a_term_has_no_entry),
        TRAP(a_sum_that_cancels_is_an_entry),
        TRAP(old_entries_outside_the_mask_stay_unless_replaced),
        TRAP(a_value_mask_tests_bits),
        TRAP(the_operands_and_the_mask_may_all_differ),
        TRAP(k_truss_moves_no_matrix_after_its_first_round),
        TRAP(an_empty_output_is_not_uploaded),
        MGTEST_CASE(a_hub_meets_every_short_row),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
