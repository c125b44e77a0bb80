/* Each allocation may fail, and the steady state makes none. The planner allocates only by calloc,
 * which the linker routes through this file. */
#include "common.h"

static int calls, failing_call;

void *__real_calloc(size_t count, size_t size);
void *__wrap_calloc(size_t count, size_t size);

void *__wrap_calloc(size_t count, size_t size)
{
    return ++calls == failing_call ? NULL : __real_calloc(count, size);
}

typedef struct {
    MGrB_PlanCache *plans;
    MGrB_KernelCache *kernels;
    MGrB_BufferPlanner *buffers;
} parts;

static MGrB_PlanStatus plan_chain(MGrB_BufferPlanner *planner)
{
    const MGrB_Buffer buffers[] = {{8, 0, true, false}, {8, 0, false, true}};
    const MGrB_BufferUse uses[] = {{0, 0}, {1, 1}};
    MGrB_BufferPlan plan;
    MGrB_PlanStatus status = MGrB_BufferPlanner_run(&plan, planner, buffers, 2, uses, 2);
    assert_int_equal(plan.buffers_reused, status == MGrB_PLAN_OK);
    return status;
}

static MGrB_PlanStatus make(parts *all)
{
    *all = (parts){0};
    MGrB_PlanStatus status = MGrB_PlanCache_new(&all->plans, 2);
    if (status == MGrB_PLAN_OK)
        status = MGrB_KernelCache_new(&all->kernels, 2);
    if (status == MGrB_PLAN_OK)
        status = MGrB_BufferPlanner_new(&all->buffers);
    return status == MGrB_PLAN_OK ? plan_chain(all->buffers) : status;
}

static void destroy(parts *all)
{
    MGrB_PlanCache_free(all->plans);
    MGrB_KernelCache_free(all->kernels);
    MGrB_BufferPlanner_free(all->buffers);
}

TEST(each_allocation_may_fail)
{
    int failures = 0;
    for (failing_call = 1;; failing_call++, failures++) {
        calls = 0;
        parts all;
        MGrB_PlanStatus status = make(&all);
        assert_int_equal(status, calls < failing_call ? MGrB_PLAN_OK : MGrB_PLAN_NO_MEMORY);
        if (all.buffers)
            assert_ok(plan_chain(all.buffers));
        destroy(&all);
        if (status == MGrB_PLAN_OK)
            break;
    }
    failing_call = 0;
    assert_true(failures >= 4);
}

TEST(the_steady_state_allocates_nothing)
{
    parts all;
    assert_ok(make(&all));
    int before = calls, loads = 0;
    for (uint64_t i = 0; i < 100; i++) {
        MGrB_Execution execution;
        MGrB_PlanRequest request = {.layout_hash = i / 2, .device = MGrB_Device_at(0)};
        assert_ok(MGrB_PlanCache_plan(&execution, all.plans, &request));
        MGrB_Kernel kernel;
        MGrB_KernelRequest launch = {"a", i * i, 64, true};
        assert_ok(MGrB_KernelCache_get(&kernel, all.kernels, &launch, load_by_name, &loads));
        MGrB_KernelCache_record(all.kernels, &kernel, 1, 1);
        assert_ok(plan_chain(all.buffers));
    }
    assert_int_equal(calls, before);
    destroy(&all);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_allocation_may_fail),
        cmocka_unit_test(the_steady_state_allocates_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
