/* MEGAGRB_VERIFY for whole algorithms. */
#include "algorithms/library/library.h"
#include "ops/coherence.h"
#include "runtime/counters.h"
#include "runtime/messages.h"
#include "runtime/threads.h"

GrB_Info mg_verify_result(const mg_call *call, mg_call *copy, mg_likeness likeness)
{
    GrB_Info info = call->algorithm->library->run(copy);
    if (info != GrB_SUCCESS)
        return info;
    return mg_results_agree(mg_function_name(call->function), call->results[0], copy->results[0],
                            likeness)
               ? GrB_SUCCESS
               : GrB_NO_VALUE;
}

void mg_call_verify(const mg_call *call)
{
    mg_call copy = *call;
    copy.results[0] = copy.results[1] = NULL;
    mg_thread.forwarding++;
    GrB_Info info = mg_before_read(call->A, call->function);
    if (info == GrB_SUCCESS)
        info = mg_before_read(call->input, call->function);
    if (info == GrB_SUCCESS)
        info = call->algorithm->library->verify(call, &copy);
    mg_call_free_results(&copy);
    mg_thread.forwarding--;
    if (info < 0)
        mg_warn("cannot verify %s: the CPU gave error %d", mg_function_name(call->function), info);
    mg_count(MG_N_VERIFIED, info >= 0);
    mg_count(MG_N_MISMATCHES, info == GrB_NO_VALUE);
}
