/* Buffer reuse, checked by running chains in every kind of order that the plan allows. */
#include "common.h"

#include <string.h>

enum { STEPS = 64, BUFFERS = 128, USES = 4 * STEPS, NOBODY = BUFFERS };

static MGrB_BufferPlanner *planner;

static int set_up(void **state)
{
    (void)state;
    return MGrB_BufferPlanner_new(&planner);
}

static int tear_down(void **state)
{
    (void)state;
    MGrB_BufferPlanner_free(planner);
    return 0;
}

TEST(a_pipeline_alternates_between_two_buffers)
{
    /* Step s reads buffer s and writes buffer s + 1. */
    const MGrB_Buffer buffers[] = {{100, 0, true, false},
                                   {100, 0, false, false},
                                   {80, 0, false, false},
                                   {90, 0, false, false},
                                   {100, 0, false, true}};
    const MGrB_BufferUse uses[] = {{0, 0}, {0, 1}, {1, 1}, {1, 2}, {1, 2},
                                   {2, 2}, {2, 3}, {3, 3}, {3, 4}};
    const MGrB_Replacement replacements[] = {{1, 2, 0}, {2, 2, 0}, {2, 3, 1}, {3, 3, 1}, {3, 4, 0}};
    const MGrB_Ordering orderings[] = {{0, 1}, {0, 2}, {1, 2}, {1, 3}, {2, 3}};
    MGrB_BufferPlan plan;
    assert_ok(MGrB_BufferPlanner_run(&plan, planner, buffers, COUNT(buffers), uses, COUNT(uses)));
    assert_int_equal(plan.bytes_saved, 270);
    assert_int_equal(plan.buffers_reused, 3);
    assert_int_equal(plan.replacement_count, COUNT(replacements));
    assert_memory_equal(plan.replacements, replacements, sizeof replacements);
    assert_int_equal(plan.ordering_count, COUNT(orderings));
    assert_memory_equal(plan.orderings, orderings, sizeof orderings);
}

TEST(the_smallest_fitting_root_is_taken)
{
    const MGrB_Buffer buffers[] = {{900, 0, true, false}, {49, 0, true, false},
                                   {50, 1, true, false},  {50, 0, true, true},
                                   {60, 0, true, false},  {50, 0, false, true}};
    const MGrB_BufferUse use = {UINT32_MAX, 5};
    MGrB_BufferPlan plan;
    assert_ok(MGrB_BufferPlanner_run(&plan, planner, buffers, COUNT(buffers), &use, 1));
    assert_int_equal(MGrB_BufferPlan_storage(&plan, UINT32_MAX, 5), 4);
    assert_int_equal(plan.ordering_count, 0);
}

TEST(malformed_chains_get_the_empty_plan)
{
    const MGrB_Buffer buffer = {.bytes = 1};
    const MGrB_BufferUse bad[][2] = {{{1, 0}, {0, 0}}, {{0, 0}, {0, 1}}};
    MGrB_BufferPlan plan;
    for (size_t i = 0; i < COUNT(bad); i++) {
        assert_int_equal(MGrB_BufferPlanner_run(&plan, planner, &buffer, 1, bad[i], 2),
                         MGrB_PLAN_INVALID);
        assert_int_equal(MGrB_BufferPlan_storage(&plan, 0, 0), 0);
    }
    assert_int_equal(MGrB_BufferPlanner_run(&plan, planner, NULL, 1, NULL, 0), MGrB_PLAN_INVALID);
    assert_ok(MGrB_BufferPlanner_run(&plan, planner, NULL, 0, NULL, 0));
}

static struct {
    uint32_t steps, buffer_count;
    size_t use_count;
    MGrB_Buffer buffers[BUFFERS];
    MGrB_BufferUse uses[USES];
    uint32_t writer[BUFFERS]; /* the first step that uses it; STEPS if none */
    uint64_t needs[STEPS];    /* a bit for each step that must come first */
} c;

/* The data's own order is the weakest there is: a buffer's first step precedes its other ones. */
static void generate(uint64_t *seed)
{
    memset(&c, 0, sizeof c);
    c.steps = 1 + draw(seed, STEPS);
    c.buffer_count = 1 + draw(seed, BUFFERS);
    for (uint32_t b = 0; b < c.buffer_count; b++) {
        c.buffers[b].bytes = UINT64_C(64) * draw(seed, 5);
        c.buffers[b].storage_class = draw(seed, 2);
        c.buffers[b].live_before = draw(seed, 4) == 0;
        c.buffers[b].live_after = draw(seed, 4) == 0;
        c.writer[b] = STEPS;
    }
    for (uint32_t step = 0; step < c.steps; step++)
        for (uint32_t k = draw(seed, 5); k > 0; k--) {
            uint32_t b = (step * c.buffer_count / c.steps + draw(seed, 8)) % c.buffer_count;
            c.uses[c.use_count++] = (MGrB_BufferUse){step, b};
            if (c.writer[b] == STEPS)
                c.writer[b] = step;
            else if (c.writer[b] != step && !c.buffers[b].live_before)
                c.needs[step] |= UINT64_C(1) << c.writer[b];
        }
}

/* Checks the map's promises, and gives each buffer's storage. */
static void check_map(uint32_t *storage, const MGrB_BufferPlan *plan)
{
    uint64_t saved = 0, reused = 0;
    for (uint32_t b = 0; b < c.buffer_count; b++) {
        storage[b] = MGrB_BufferPlan_storage(plan, c.writer[b], b);
        saved += storage[b] != b ? c.buffers[b].bytes : 0;
        reused += storage[b] != b;
    }
    assert_int_equal(plan->bytes_saved, saved);
    assert_int_equal(plan->buffers_reused, reused);
    for (size_t i = 0; i < c.use_count; i++)
        assert_int_equal(MGrB_BufferPlan_storage(plan, c.uses[i].step, c.uses[i].buffer),
                         storage[c.uses[i].buffer]);
    for (size_t i = 0; i < plan->replacement_count; i++) {
        uint32_t b = plan->replacements[i].buffer, root = plan->replacements[i].replacement;
        assert_true(root != b && storage[root] == root && !c.buffers[b].live_before);
        assert_true(c.buffers[root].bytes >= c.buffers[b].bytes);
        assert_int_equal(c.buffers[root].storage_class, c.buffers[b].storage_class);
    }
}

/* A step's writes land before its reads, as they may in a kernel. */
static void run_step(uint32_t *contents, const uint32_t *storage, uint32_t step)
{
    for (int reading = 0; reading < 2; reading++)
        for (size_t i = 0; i < c.use_count; i++) {
            uint32_t b = c.uses[i].buffer;
            if (c.uses[i].step == step && reading)
                assert_int_equal(contents[storage[b]], b);
            else if (c.uses[i].step == step && c.writer[b] == step && !c.buffers[b].live_before)
                contents[storage[b]] = b;
        }
}

static void run_in_random_order(uint64_t *seed, const uint32_t *storage)
{
    uint32_t contents[BUFFERS] = {0};
    for (uint32_t b = 0; b < c.buffer_count; b++)
        contents[b] = c.buffers[b].live_before ? b : NOBODY;
    uint64_t done = 0;
    for (uint32_t left = c.steps; left > 0;) {
        uint32_t step = draw(seed, c.steps);
        if ((done >> step & 1) || (c.needs[step] & ~done))
            continue;
        run_step(contents, storage, step);
        done |= UINT64_C(1) << step;
        left--;
    }
    for (uint32_t b = 0; b < c.buffer_count; b++)
        if (c.buffers[b].live_after && (c.buffers[b].live_before || c.writer[b] != STEPS))
            assert_int_equal(contents[storage[b]], b);
}

TEST(no_allowed_order_clobbers_a_live_buffer)
{
    uint64_t seed = 8, reused = 0;
    for (int round = 0; round < 1000; round++) {
        generate(&seed);
        MGrB_BufferPlan plan;
        assert_ok(
            MGrB_BufferPlanner_run(&plan, planner, c.buffers, c.buffer_count, c.uses, c.use_count));
        uint32_t storage[BUFFERS] = {0};
        check_map(storage, &plan);
        for (size_t i = 0; i < plan.ordering_count; i++) {
            assert_true(plan.orderings[i].before < plan.orderings[i].after);
            c.needs[plan.orderings[i].after] |= UINT64_C(1) << plan.orderings[i].before;
        }
        for (int order = 0; order < 4; order++)
            run_in_random_order(&seed, storage);
        reused += plan.buffers_reused;
    }
    assert_true(reused > 5000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_FIXTURE(a_pipeline_alternates_between_two_buffers),
        WITH_FIXTURE(the_smallest_fitting_root_is_taken),
        WITH_FIXTURE(malformed_chains_get_the_empty_plan),
        WITH_FIXTURE(no_allowed_order_clobbers_a_live_buffer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
