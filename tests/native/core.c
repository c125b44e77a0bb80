/* The native core by itself, on rectangular and hypersparse matrices, against GraphBLAS. The
 * program is linked with the library's objects, whose functions are otherwise hidden. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <megagrb.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "native/ids.h"
#include "native/operand.h"

#define OK(call) assert_int_equal(call, 0)

static mg_status run(mg_native_body *body, void *argument)
{
    mg_native_context context;
    return mg_native_context_run(&context, 1e9, body, argument);
}

/* Entry k is at indices that are multiples of `step`, and has the value k + 1. */
static GrB_Matrix scattered(uint64_t rows, uint64_t columns, uint64_t step, int format)
{
    GrB_Matrix A = NULL;
    OK(GrB_Matrix_new(&A, GrB_FP64, rows * step, columns * step));
    for (uint64_t k = 0; k < 3000; k++)
        OK(GrB_Matrix_setElement_FP64(A, (double)k + 1, k * k % 1009 % rows * step,
                                      k * 7919 % 2003 % columns * step));
    OK(GxB_Matrix_Option_set_INT32(A, mg_host.control_key, format));
    OK(GrB_Matrix_wait(A, GrB_MATERIALIZE));
    return A;
}

static mg_status transpose(mg_native_context *context, void *view)
{
    mg_native_operand A = {.view = view, .with_values = true};
    mg_csr T;
    MG_CHECK(mg_cache_pin(&A.cache, &context->memory));
    MG_CHECK(mg_operand_columns(&T, context, &A));
    mg_result_rows C = mg_result_csr(context, 0, T.rows, T.entries, sizeof(double), false, true);
    MG_CHECK(context->memory.status);
    for (uint32_t i = 0; i < T.rows; i++)
        C.offsets[i] = mg_row_length(&T, i);
    mg_prefix_sum(context->team, C.offsets, T.rows);
    for (uint64_t e = 0; e < T.entries; e++) {
        C.indices[e] = mg_neighbor(&T, e);
        mg_copy_value(C.values, e, T.values, e, sizeof(double));
    }
    return MG_OK;
}

static void check_transpose(uint64_t rows, uint64_t columns, int format)
{
    GrB_Matrix A = scattered(rows, columns, 1, format), C = NULL;
    mg_native_context context;
    mg_view view;
    OK(mg_view_take(&view, A));
    assert_true(mg_view_fits_csr(&view));
    OK(mg_native_context_run(&context, 1e9, transpose, &view));
    OK(GrB_Matrix_new(&C, GrB_FP64, columns, rows));
    OK(mg_contents_install(C, &context.results[0]));
    mg_native_results_free(&context);

    GrB_Index entries;
    double difference = -1;
    OK(GrB_Matrix_nvals(&entries, C));
    assert_int_equal(entries, view.entries);
    OK(GrB_transpose(C, NULL, GrB_MINUS_FP64, A, NULL));
    OK(GrB_Matrix_apply(C, NULL, NULL, GrB_ABS_FP64, C, NULL));
    OK(GrB_Matrix_reduce_FP64(&difference, NULL, GrB_MAX_MONOID_FP64, C, NULL));
    assert_true(difference == 0);
    GrB_Matrix_free(&A);
    GrB_Matrix_free(&C);
}

static void rectangular_matrices_are_transposed(void **state)
{
    (void)state;
    for (int format = MG_HYPERSPARSE; format <= MG_BITMAP; format *= 2) {
        check_transpose(900, 7, format);
        check_transpose(2, 1500, format);
        check_transpose(300, 2, format);
    }
}

/* The second round finds the layout kept. */
static mg_status compact(mg_native_context *context, void *matrix)
{
    const mg_view *A = matrix;
    mg_native_cache *cache = NULL;
    mg_compacted first, c;
    MG_CHECK(mg_cache_pin(&cache, &context->memory));
    MG_CHECK(mg_compact_ids(&first, context, A, cache));
    MG_CHECK(mg_compact_ids(&c, context, A, cache));
    bool right = c.ids == first.ids && c.count <= 2003 && mg_compacted_index(&c, 1) == UINT32_MAX;
    for (uint64_t i = 0; i < c.count; i++) {
        uint64_t e, end, start = mg_integer(c.view.offsets, i);
        mg_view_row(&e, &end, A, c.ids[i]);
        right &= mg_compacted_index(&c, c.ids[i]) == i;
        right &= end - e == mg_integer(c.view.offsets, i + 1) - start && (e == end || e == start);
        for (; e < end; e++)
            right &= c.ids[mg_integer(c.view.indices, e)] == mg_integer(A->indices, e);
    }
    return right && mg_integer(c.view.offsets, c.view.rows) == A->entries ? MG_OK : MG_WOULD_FAIL;
}

static void sparse_ids_are_renumbered_in_order(void **state)
{
    (void)state;
    for (int bits = 10; bits <= 48; bits += 19) {
        GrB_Matrix A = scattered(2500, 2500, UINT64_C(1) << bits, MG_HYPERSPARSE);
        mg_view view;
        OK(mg_view_take(&view, A));
        assert_false(mg_view_fits_csr(&view));
        OK(run(compact, &view));
        GrB_Matrix_free(&A);
    }
    assert_int_equal(mg_kept_bytes(), 0);
}

typedef struct {
    MGrB_Monitor monitor;
    mg_thread_arrays visits;
    atomic_uint chunks, freed;
    unsigned size;
    atomic_bool strayed;
    bool went_on;
} loop;

static void visit(void *context, uint64_t first, uint64_t end, unsigned thread)
{
    loop *l = context;
    if (thread >= l->size)
        l->strayed = true;
    else
        *(uint64_t *)mg_thread_array(l->visits, thread) += end - first;
    if (++l->chunks == 500)
        __atomic_store_n(&l->monitor.stop, 1, __ATOMIC_RELAXED);
}

static void count_free(void *array, uint64_t bytes)
{
    (void)bytes;
    (*(loop **)array)->freed++;
}

static mg_status visit_all(mg_native_context *context, void *argument)
{
    loop *l = argument, **holder = mg_scratch_array(&context->memory, 1, sizeof(loop *));
    l->size = mg_team_size(context->team);
    l->visits = mg_scratch_per_thread(context, 1, sizeof(uint64_t));
    MG_CHECK(context->memory.status);
    *holder = l;
    mg_array_on_free(holder, count_free);
    mg_team_for(context->team, 3001, 3, visit, l);
    l->went_on = true;
    uint64_t total = 0;
    for (unsigned thread = 0; thread < l->size; thread++)
        total += *(uint64_t *)mg_thread_array(l->visits, thread);
    return total == 3001 && !l->strayed ? MG_OK : MG_WOULD_FAIL;
}

static void set_threads(int threads)
{
    OK(GxB_Global_Option_set_INT32(mg_host.threads_key, threads));
}

static void a_team_that_shrinks_leaves_its_other_helpers_out(void **state)
{
    (void)state;
    for (int round = 0; round < 200; round++) {
        loop l = {0};
        set_threads(round % 2 ? 2 : 6);
        OK(run(visit_all, &l));
    }
}

static void an_interrupt_ends_the_loop_and_frees_the_scratch(void **state)
{
    (void)state;
    for (int threads = 1; threads <= 4; threads += 3) {
        loop l = {0};
        set_threads(threads);
        OK(MGrB_set_monitor(&l.monitor, 0));
        assert_int_equal(run(visit_all, &l), MG_INTERRUPTED);
        OK(MGrB_set_monitor(NULL, 0));
        assert_false(l.went_on);
        assert_in_range(l.chunks, 500, 1000);
        assert_int_equal(l.freed, 1);
    }
}

static mg_status keep_a_layout(mg_native_context *context, void *argument)
{
    mg_native_cache *cache = argument;
    MG_CHECK(mg_cache_pin(&cache, &context->memory));
    if (mg_cache_find(cache, "test"))
        return MG_OK;
    void *layout = mg_layout_array(&context->memory, 1000, 1);
    MG_CHECK(context->memory.status);
    mg_cache_keep(cache, "test", layout, &context->memory);
    return MG_OK;
}

static mg_status give_up_while_pinned(mg_native_context *context, void *cache)
{
    MG_CHECK(keep_a_layout(context, cache));
    return mg_kept_give_up() ? MG_OK : MG_WOULD_FAIL;
}

static void the_least_recently_used_idle_layouts_go_first(void **state)
{
    (void)state;
    mg_native_cache *caches[] = {mg_native_cache_new(), mg_native_cache_new(),
                                 mg_native_cache_new()};
    OK(MGrB_set_option("kept_memory", "2500"));
    for (const char *order = "0102"; *order; order++)
        OK(run(keep_a_layout, caches[*order - '0']));
    assert_int_equal(mg_kept_bytes(), 2000);
    assert_null(mg_cache_find(caches[1], "test"));
    OK(run(give_up_while_pinned, caches[0]));
    assert_non_null(mg_cache_find(caches[0], "test"));
    assert_int_equal(mg_kept_bytes(), 1000);

    mg_native_memory memory = {0};
    assert_false(mg_cache_repays(caches[1], "tiles", 6, 10, &memory, 100));
    assert_true(mg_cache_repays(caches[1], "tiles", 6, 10, &memory, 100));
    assert_false(mg_cache_repays(caches[1], "tiles", 6, 10, &memory, 3000));
    for (int i = 0; i < 3; i++)
        mg_native_cache_release(caches[i]);
    assert_int_equal(mg_kept_bytes(), 0);
    OK(MGrB_set_option("kept_memory", "auto"));
}

/* Each array is checked, and then left dirty for whichever later one gets its pages. */
static mg_status dirty_large_arrays(mg_native_context *context, void *addresses)
{
    static const size_t sizes[] = {1 << 20, (2 << 20) + 5, (4 << 20) - 9, 3 << 19};
    for (int i = 0; i < 4; i++) {
        char *array = mg_scratch_array(&context->memory, sizes[i], 1);
        MG_CHECK(context->memory.status);
        if (array[0] || memcmp(array, array + 1, sizes[i] - 1) != 0)
            return MG_WOULD_FAIL;
        ((char **)addresses)[i] = memset(array, 1, sizes[i]);
    }
    return MG_OK;
}

static void freed_pages_are_used_again_as_zeros_within_the_budget(void **state)
{
    (void)state;
    char *arrays[4];
    unsigned char is_resident;
    for (int round = 0; round < 3; round++)
        OK(run(dirty_large_arrays, arrays));
    char *page = arrays[0] - (uintptr_t)arrays[0] % (uintptr_t)getpagesize();
    OK(mincore(page, 1, &is_resident));
    assert_true(mg_kept_give_up());
    assert_int_equal(mincore(page, 1, &is_resident), -1); /* it is no longer mapped */

    OK(MGrB_set_option("kept_memory", "1000"));
    OK(run(dirty_large_arrays, arrays));
    assert_false(mg_kept_give_up());
    OK(MGrB_set_option("kept_memory", "auto"));
}

/* As systemd's SystemCallFilter=@system-service does. */
static bool die_at_mincore(void)
{
    struct sock_filter rules[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_mincore, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
    const struct sock_fprog filter = {sizeof rules / sizeof *rules, rules};
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0;
}

/* The child inherits dirty pages. In its second round it can open no file. */
static void freed_pages_are_used_again_in_a_confined_child(void **state)
{
    (void)state;
    enum { CANNOT_CONFINE = 77 };
    char *arrays[4];
    int status;
    OK(run(dirty_large_arrays, arrays));
    const pid_t child = fork();
    if (child == 0) {
        if (!die_at_mincore())
            _exit(CANNOT_CONFINE);
        _exit(run(dirty_large_arrays, arrays) != MG_OK ||
              setrlimit(RLIMIT_NOFILE, &(struct rlimit){0, 0}) != 0 ||
              run(dirty_large_arrays, arrays) != MG_OK);
    }
    assert_int_equal(waitpid(child, &status, 0), child);
    if (WIFEXITED(status) && WEXITSTATUS(status) == CANNOT_CONFINE)
        skip();
    assert_int_equal(status, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rectangular_matrices_are_transposed),
        cmocka_unit_test(sparse_ids_are_renumbered_in_order),
        cmocka_unit_test(a_team_that_shrinks_leaves_its_other_helpers_out),
        cmocka_unit_test(an_interrupt_ends_the_loop_and_frees_the_scratch),
        cmocka_unit_test(the_least_recently_used_idle_layouts_go_first),
        cmocka_unit_test(freed_pages_are_used_again_as_zeros_within_the_budget),
        cmocka_unit_test(freed_pages_are_used_again_in_a_confined_child)};
    OK(GrB_init(GrB_NONBLOCKING));
    OK(MGrB_set_option("mode", "off"));
    mg_native_set_test_flags(MG_NATIVE_EAGER);
    set_threads(4);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    GrB_finalize();
    return failures;
}
