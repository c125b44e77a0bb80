/* Runs random programs of matrix operations, and checks them against the model.
 *
 *   test_matrices_random [--blocking] [COUNT [FIRST_SEED]]
 *
 * A failing program is printed with the command that runs it alone. */
#include <errno.h>
#include <signal.h>
#include <unistd.h>

#include "load.h"
#include "program.h"

static bool blocking;
static uint64_t program_count, first_seed = 1;
static char replay[512]; /* how to run the current program alone */
static size_t replay_length;

uint64_t below(program *p, uint64_t bound)
{
    p->random += 0x9e3779b97f4a7c15;
    return bound ? mg_mix(p->random) % bound : 0;
}

bool chance(program *p, unsigned percent)
{
    return below(p, 100) < percent;
}

void say(program *p, const char *format, ...)
{
    if (!p->log)
        return;
    va_list arguments;
    va_start(arguments, format);
    vfprintf(p->log, format, arguments);
    va_end(arguments);
}

void complain(program *p, const char *format, ...)
{
    if (*p->failure)
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(p->failure, sizeof p->failure, format, arguments);
    va_end(arguments);
}

static void choose_conditions(program *p, uint64_t seed)
{
    static const char *const topologies[] = {"auto", "sparse", "dense", "fused"};
    const char *topology = topologies[below(p, MGTEST_COUNT(topologies))];
    char memory[24] = "auto";
    p->conditions = chance(p, 70) ? PLAIN : chance(p, 50) ? TIGHT_MEMORY : FAULTS;
    if (p->conditions == TIGHT_MEMORY)
        snprintf(memory, sizeof memory, "%" PRIu64 "K", UINT64_C(8) << below(p, 7));
    say(p, "topology %s, memory %s\n", topology, memory);
    mgtest_reset(NULL);
    mgtest_option("topology", topology);
    mgtest_option("memory", memory);
    mgtest_seed(seed);
}

/* One of the next few allocations, copies or launches will fail, once. */
static void plant_fault(program *p)
{
    static const char *const names[] = {"allocation", "copy", "launch"};
    uint64_t kind = below(p, MGTEST_COUNT(names)), countdown = 1 + below(p, 8);
    if (!mgtest_sim())
        return;
    mgsim_settings *settings = mgtest_sim()->settings;
    uint64_t *countdowns[] = {&settings->fail_allocation, &settings->fail_copy,
                              &settings->fail_launch};
    say(p, "%s %" PRIu64 " from now will fail\n", names[kind], countdown);
    settings->fault = MGSIM_FAULT_ONCE;
    *countdowns[kind] = countdown;
}

static program run(uint64_t seed, bool eager, FILE *log)
{
    program p = {.random = mg_mix(seed), .eager = eager, .log = log, .ledger = ledger_open()};
    choose_conditions(&p, seed);
    choose_dimensions(&p);
    unsigned host_percent = chance(&p, 40) ? 5 : 30;
    uint64_t length = chance(&p, 1) ? 80 : 3 + below(&p, 14);
    for (uint64_t step = 0; step < length && !*p.failure; step++) {
        memset(p.in_use, 0, sizeof p.in_use);
        if (p.conditions == FAULTS && chance(&p, 40))
            plant_fault(&p);
        (chance(&p, host_percent) ? host_step : operation_step)(&p);
    }
    /* Each is freed before the next is read, which must not disturb what was made from it. */
    for (object *o = p.pool; o < p.pool + OBJECTS; o++)
        if (o->handle) {
            check_entries(&p, o);
            object_free(o);
        }
    if (!ledger_close(&p.ledger))
        complain(&p, "the device ran fewer than its %" PRIu64 " calls", p.ledger.due);
    if (mgtest_sim() && mgtest_sim()->statistics->live_allocations)
        complain(&p, "device memory has leaked");
    return p;
}

/* It is also the handler of SIGABRT, which is how the allocator reports a corrupt heap. */
static void print_replay(int unused)
{
    (void)unused;
    if (write(STDERR_FILENO, replay, replay_length) < 0)
        _exit(EXIT_FAILURE);
}

/* Reading after each call finds the first wrong one, unless the failure needs the results to stay
 * on the device. */
static void explain(uint64_t seed, const char *failure)
{
    bool eager = *run(seed, true, NULL).failure;
    fprintf(stderr, "\nProgram %" PRIu64 ": %s\n", seed, failure);
    program again = run(seed, eager, stderr);
    fprintf(stderr, "%s: %s\n",
            eager ? "Reading after each call" : "Only when results are not read", again.failure);
    print_replay(0);
}

static void random_programs_agree_with_the_model(void **state)
{
    (void)state;
    if (!program_count)
        program_count = mgtest_is_primary() && !blocking ? 400 : 60;
    int failures = 0;
    uint64_t device_calls = 0;
    for (uint64_t seed = first_seed; seed < first_seed + program_count && failures < 10; seed++) {
        snprintf(replay, sizeof replay, "Replay: %s%s 1 %" PRIu64 "\n", program_invocation_name,
                 blocking ? " --blocking" : "", seed);
        replay_length = strlen(replay);
        program p = run(seed, false, program_count == 1 ? stderr : NULL); /* in case of a crash */
        device_calls += p.ledger.due;
        if (*p.failure) {
            explain(seed, p.failure);
            failures++;
        }
    }
    replay_length = 0;
    print_message("%" PRIu64 " programs, %" PRIu64 " calls due on the device\n", program_count,
                  device_calls);
    assert_int_equal(failures, 0);
    if (program_count < 50)
        return;
    assert_true(device_calls > 2 * program_count);
    assert_true(!mgtest_sim() || mgtest_sim()->statistics->faults_fired > 0);
}

/* CMocka comes here after a crash or a failed assertion too. */
static int name_unfinished_program(void **state)
{
    print_replay(0);
    return mgtest_reset(state);
}

static int set_up(void **state)
{
    (void)state;
    mgtest_choose_backend();
    OK(GrB_init(blocking ? GrB_BLOCKING : GrB_NONBLOCKING));
    mgtest_start_device();
    disable_jit();
    signal(SIGABRT, print_replay);
    return 0;
}

int main(int argc, char **argv)
{
    blocking = argc > 1 && strcmp(argv[1], "--blocking") == 0;
    if (argc > 1 + blocking)
        program_count = strtoull(argv[1 + blocking], NULL, 10);
    if (argc > 2 + blocking)
        first_seed = strtoull(argv[2 + blocking], NULL, 10);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(random_programs_agree_with_the_model, name_unfinished_program)};
    return cmocka_run_group_tests(tests, set_up, mgtest_teardown);
}
