#include "ops/submit.h"

#include "ops/queue.h"

/* No single operation has a device form yet, so the queue is always empty. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
void mg_queue_flush(void)
{
}
void mg_queue_drop(void)
{
}
mg_status mg_ops_submit(int *info, const mg_signature *signature, const mg_argument *arguments)
{
    return MG_NOT_ACCELERATED;
}
void mg_ops_observe(const mg_signature *signature, const mg_argument *arguments, mg_status reason,
                    uint64_t nanoseconds)
{
}
mg_status mg_ops_dup(void **copy, void *vector, const mg_signature *assign)
{
    return MG_NOT_ACCELERATED;
}
void mg_ops_release(void *algebra)
{
}
