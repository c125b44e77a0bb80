/* Uses both installed headers, and nothing of GraphBLAS that libmegagrb does not wrap, so that
 * --as-needed would drop GraphBLAS if it could. */
#include <megagrb.h>
#include <megagrb/plan.h>
#include <stdio.h>

int main(void)
{
    if (GrB_init(GrB_NONBLOCKING) != GrB_SUCCESS)
        return 1;
    printf("%s %s\n", MGrB_version(), MGrB_Device_find("h100")->name);
    return GrB_finalize();
}
