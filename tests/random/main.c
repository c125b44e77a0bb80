/* Runs random GraphBLAS programs on one executor, and checks them against the model.
 *
 *   test_random [OPTION...] [COUNT [FIRST_SEED]]
 *
 *   --executor=NAME   device (the default), native or library
 *   --style=NAME      only programs on matrices, vectors, dense vectors ("dense") or elements
 *   --blocking        initialise GraphBLAS in blocking mode
 *   --own-allocator   give GraphBLAS an allocator other than libc's
 *
 * A failing program is printed with the command that runs it alone. */
#include <getopt.h>
#include <signal.h>
#include <unistd.h>

#include "graph.h"
#include "program.h"
#include "safety/allocators.h"

static const char *const style_names[] = {"matrices", "vectors", "dense", "elements"};

static int blocking, own_allocator, only_style = -1;
static const executor *chosen_executor;
static char command[400]; /* the program's name and options */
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

/* A program on matrices takes several times as long as one on vectors. */
static style style_of(uint64_t seed)
{
    static const style styles[] = {ON_MATRICES, ON_VECTORS, ON_VECTORS,  ON_DENSE_VECTORS,
                                   ON_VECTORS,  ON_VECTORS, ON_ELEMENTS, ON_VECTORS,
                                   ON_VECTORS,  ON_VECTORS};
    return only_style >= 0 ? (style)only_style : styles[seed % MGTEST_COUNT(styles)];
}

static void choose_conditions(program *p, uint64_t seed)
{
    static const char *const topologies[] = {"auto", "sparse", "dense", "fused"};
    const char *topology = ONE_OF(p, topologies);
    const bool on_matrices = p->style == ON_MATRICES;
    char memory[24] = "auto";
    p->conditions = chance(p, on_matrices ? 70 : 80) ? PLAIN
                    : !on_matrices && chance(p, 15)  ? VERIFIED
                    : chance(p, 55)                  ? TIGHT_MEMORY
                                                     : FAULTS;
    if (p->conditions == TIGHT_MEMORY)
        snprintf(memory, sizeof memory, "%" PRIu64 "K",
                 (on_matrices ? UINT64_C(8) : 4) << below(p, 7));
    const uint64_t sums = p->style == ON_DENSE_VECTORS && chance(p, 50) ? MG_SPMV_ROW_BLOCKS
                          : chance(p, 50)                               ? MG_SPMV_AUTO
                                          : below(p, MG_SPMV_CUSPARSE + 1);
    say(p, "on %s, topology %s, memory %s, method of sums %" PRIu64 "%s\n", style_names[p->style],
        topology, memory, sums, p->conditions == VERIFIED ? ", verified" : "");
    mgtest_reset(NULL);
    mgtest_option("mode", p->executor->mode);
    mgtest_option("cpu", p->executor->cpu);
    mgtest_option("topology", topology);
    mgtest_option("memory", memory);
    mgtest_option("verify", p->conditions == VERIFIED ? "1" : "0");
    if (sums != MG_SPMV_AUTO)
        mgtest_set("test.spmv", sums);
    if (strcmp(p->executor->cpu, "native") == 0)
        mgtest_set("test.native", below(p, (MG_NATIVE_EAGER | MG_NATIVE_PORTABLE) + 1));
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
    program p = {.random = mg_mix(seed),
                 .eager = eager,
                 .log = log,
                 .executor = chosen_executor,
                 .style = style_of(seed)};
    const uint64_t served = mgtest_counter(p.executor->counter),
                   mismatches = mgtest_counter("mismatches");
    choose_conditions(&p, seed);
    choose_dimensions(&p);
    unsigned host_percent = chance(&p, 35) || p.style == ON_DENSE_VECTORS ? 5 : 30;
    uint64_t length = 3 + below(&p, 14);
    if (chance(&p, 1)) /* enough to fill the queue */
        length = p.style == ON_MATRICES ? 80 : 150;
    for (uint64_t step = 0; step < length && !*p.failure; step++) {
        memset(p.in_use, 0, sizeof p.in_use);
        if (p.conditions == FAULTS && chance(&p, 40))
            plant_fault(&p);
        (p.style == ON_ELEMENTS && chance(&p, 30) ? element_step
         : chance(&p, host_percent)               ? host_step
                                                  : operation_step)(&p);
    }
    /* Each is freed before the next is read, which must not disturb what was made from it. */
    for (object *o = p.pool; o < p.pool + OBJECTS; o++)
        if (o->handle) {
            check_entries(&p, o);
            object_free(o);
        }
    mg_tool_drop_device_copies(); /* which runs the calls whose results were never read */
    if (mgtest_counter(p.executor->counter) - served < p.due)
        complain(&p, "the executor served fewer than its %" PRIu64 " calls", p.due);
    if (mgtest_counter("mismatches") != mismatches)
        complain(&p, "verification reported a mismatch");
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
        program_count = mgtest_is_primary() ? 5000 : 700;
    int failures = 0;
    uint64_t served = mgtest_counter(chosen_executor->counter);
    for (uint64_t seed = first_seed; seed < first_seed + program_count && failures < 10; seed++) {
        snprintf(replay, sizeof replay, "Replay: %s1 %" PRIu64 "\n", command, seed);
        replay_length = strlen(replay);
        program p = run(seed, false, program_count == 1 ? stderr : NULL); /* in case of a crash */
        if (*p.failure) {
            explain(seed, p.failure);
            failures++;
        }
    }
    replay_length = 0;
    served = mgtest_counter(chosen_executor->counter) - served;
    print_message("%" PRIu64 " programs, %" PRIu64 " calls served by the %s executor\n",
                  program_count, served, chosen_executor->name);
    assert_int_equal(failures, 0);
    if (program_count < 50)
        return;
    assert_true((double)served > chosen_executor->least_served * (double)program_count);
    assert_true(!mgtest_sim() || strcmp(chosen_executor->name, "device") != 0 ||
                mgtest_sim()->statistics->faults_fired > 0);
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
    const GrB_Mode mode = blocking ? GrB_BLOCKING : GrB_NONBLOCKING;
    OK(own_allocator ? GxB_init(mode, custom_malloc, custom_calloc, custom_realloc, custom_free)
                     : GrB_init(mode));
    mgtest_start_device();
    disable_jit();
    signal(SIGABRT, print_replay);
    return 0;
}

static bool read_arguments(int argc, char **argv)
{
    static const struct option options[] = {{"executor", required_argument, NULL, 'e'},
                                            {"style", required_argument, NULL, 's'},
                                            {"blocking", no_argument, &blocking, 1},
                                            {"own-allocator", no_argument, &own_allocator, 1},
                                            {0}};
    chosen_executor = executor_named("device");
    for (int option; (option = getopt_long(argc, argv, "", options, NULL)) != -1;) {
        if (option == 'e')
            chosen_executor = executor_named(optarg);
        for (int k = 0; option == 's' && k < (int)MGTEST_COUNT(style_names); k++)
            only_style = strcmp(optarg, style_names[k]) == 0 ? k : only_style;
        if (option == '?' || !chosen_executor || (option == 's' && only_style < 0))
            return false;
    }
    for (int i = 0; i < optind; i++)
        snprintf(command + strlen(command), sizeof command - strlen(command), "%s ", argv[i]);
    if (optind < argc)
        program_count = strtoull(argv[optind], NULL, 10);
    if (optind + 1 < argc)
        first_seed = strtoull(argv[optind + 1], NULL, 10);
    return true;
}

int main(int argc, char **argv)
{
    if (!read_arguments(argc, argv)) {
        fprintf(stderr, "%s: see tests/random/main.c for the arguments\n", argv[0]);
        return 2;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(random_programs_agree_with_the_model, name_unfinished_program)};
    return cmocka_run_group_tests(tests, set_up, mgtest_teardown);
}
