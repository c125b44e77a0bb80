/* Memory stays flat over 100,000 calls. */
#include "workloads.h"

#include <dlfcn.h>
#include <malloc.h>

static size_t host_bytes(void)
{
    size_t (*sanitizer_bytes)(void) =
        dlsym(RTLD_DEFAULT, "__sanitizer_get_current_allocated_bytes");
    const struct mallinfo2 heap = mallinfo2();
    return sanitizer_bytes ? sanitizer_bytes() : heap.uordblks + heap.hblkhd;
}

static uint64_t device_bytes(void)
{
    return mgtest_sim() ? mgtest_sim()->statistics->live_bytes : 0;
}

/* Long chains of temporaries, which make many calls for few launches. */
static void add_up_temporaries(void)
{
    enum { TERMS = 150 };
    GrB_Vector total = NULL, term = NULL;
    int64_t sum = 0;
    MGTEST_OK(GrB_Vector_new(&total, GrB_INT64, VERTICES));
    for (int i = 1; i <= TERMS; i++) {
        MGTEST_OK(GrB_Vector_new(&term, GrB_INT64, VERTICES));
        MGTEST_OK(GrB_Vector_assign_INT64(term, NULL, NULL, i, GrB_ALL, VERTICES, NULL));
        MGTEST_OK(
            GrB_Vector_eWiseAdd_BinaryOp(total, NULL, NULL, GrB_PLUS_INT64, total, term, NULL));
        GrB_Vector_free(&term);
    }
    MGTEST_OK(GrB_Vector_reduce_INT64(&sum, NULL, GrB_PLUS_MONOID_INT64, total, NULL));
    assert_int_equal(sum, VERTICES * TERMS * (TERMS + 1) / 2);
    GrB_Vector_free(&total);
}

/* Each round has a matrix of its own, so the plan cache fills and then evicts. */
static void run_until(uint64_t device_calls)
{
    static int round;
    while (mgtest_counter("calls.*.device") < device_calls) {
        subject graph = subject_make(round++);
        const uint64_t before = mgtest_counter("calls.*.device");
        workloads_check(&graph);
        add_up_temporaries();
        assert_true(mgtest_counter("calls.*.device") > before);
        GrB_Matrix_free(&graph.A);
    }
}

static void flat_memory(void **state)
{
    (void)state;
    run_until(10000);
    const size_t host = host_bytes();
    const uint64_t device = device_bytes();
    run_until(110000);
    assert_in_range(host_bytes(), 1, host + (128 << 10));
    assert_in_range(device_bytes(), 0, device + (64 << 10));
}

int main(void)
{
    const struct CMUnitTest tests[] = {MGTEST_CASE(flat_memory)};
    return MGTEST_RUN(tests);
}
