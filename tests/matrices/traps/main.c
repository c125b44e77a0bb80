/* The forms that real clients use, and the ways in which each is easily got wrong. */
#include "traps.h"

int main(void)
{
    mgtest_setup(NULL);
    disable_jit();
    int failures = test_masked_products();
    failures += test_batches();
    failures += test_transposes();
    failures += test_reductions_and_scaling();
    failures += test_changes();
    mgtest_teardown(NULL);
    return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
