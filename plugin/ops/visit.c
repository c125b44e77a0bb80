#include "ops/visit.h"

#include "device/startup.h"
#include "device/transfer.h"
#include "ops/chain.h"
#include "ops/submit.h"

/* Savings beyond this are forgotten, so that a program whose work changes can still retreat. */
static const double MAX_BALANCE_NS = 1e9;

/* After a retreat, the CPU runs until the loss is this small a part of what the device would have
 * saved, so a program that cannot gain pays little for being tried again. */
enum { BACK_OFF = 20 };

static mg_visit *const visit = &mg_queue.visit;

/* The call that this thread is about to forward, if its time is wanted. */
static _Thread_local struct {
    GrB_Matrix matrix;
    mg_operation_kind kind;
    double model_ns;
} declined;

/* These three need the registry lock. */

static mg_matrix_history *history_of(void *matrix)
{
    mg_mirror *mirror = mg_mirror_of(mg_record_find(matrix));
    return mirror ? &mirror->history : NULL;
}

static void review(void)
{
    uint64_t vector_ns = mg_device.transfers.vector_ns;
    visit->balance_ns -= (double)(vector_ns - visit->vector_ns);
    visit->vector_ns = vector_ns;
    if (!visit->on_device || visit->balance_ns > -visit->allowance_ns)
        return;
    mg_matrix_history *history = history_of(visit->matrix);
    if (history)
        history->missed_by_operations_ns = BACK_OFF * visit->balance_ns;
    visit->on_device = visit->counting = false;
    visit->matrix = NULL;
}

static void earn(double nanoseconds)
{
    double balance = visit->balance_ns + nanoseconds;
    visit->balance_ns = balance < MAX_BALANCE_NS ? balance : MAX_BALANCE_NS;
}

bool mg_visit_review(void)
{
    mg_registry_lock();
    review();
    mg_registry_unlock();
    return visit->on_device;
}

void mg_visit_earn(double nanoseconds)
{
    mg_registry_lock();
    earn(nanoseconds);
    mg_registry_unlock();
}

mg_status mg_visit_weigh(double *cpu_ns, const mg_offer *offer)
{
    mg_mirror *mirror;
    mg_registry_lock();
    review();
    mg_status status = mg_mirror_find_or_add(&mirror, offer->matrix, &offer->view);
    if (status != MG_OK) {
        mg_registry_unlock();
        return status;
    }
    mg_matrix_history *history = &mirror->history;
    *cpu_ns = mg_observed_ns(&history->operations[offer->kind], offer->model_ns);
    history->changes_unasked = 0;
    bool gains = *cpu_ns > offer->device_ns;
    history->missed_by_operations_ns += gains ? *cpu_ns - offer->device_ns : 0;
    double missed_ns = history->missed_by_operations_ns;
    uint64_t missing = mg_mirror_missing_bytes(mirror, &offer->view, offer->weighted);
    mg_registry_unlock();

    double setup_ns =
        mg_cost_setup_ns(&mg_costs, mg_transfer_ns(missing + offer->other_bytes), !missing);
    bool goes_on = offer->is_step && visit->matrix == offer->matrix && !missing;
    status =
        gains || goes_on ? mg_device_request(*cpu_ns, setup_ns + offer->device_ns) : MG_CPU_CHEAPER;
    if (status == MG_OK && missed_ns < setup_ns)
        status = MG_CPU_CHEAPER;
    if (status != MG_OK) {
        if (gains)
            visit->on_device = false;
        mg_thread.wants_time = true;
        declined.matrix = offer->matrix;
        declined.kind = offer->kind;
        declined.model_ns = offer->model_ns;
    }
    return status;
}

void mg_visit_enter(mg_mirror *mirror, const mg_offer *offer, uint64_t operand_bytes)
{
    double allowance_ns = 1e6 + mg_transfer_ns(operand_bytes);
    mg_registry_lock();
    if (!visit->counting)
        visit->balance_ns = 0;
    visit->on_device = visit->counting = true;
    visit->matrix = offer->matrix;
    visit->allowance_ns = allowance_ns;
    mirror->history.missed_by_operations_ns = 0;
    earn(mg_observed_ns(&mirror->history.operations[offer->kind], offer->model_ns) -
         mg_costs.device_product_ns);
    mg_registry_unlock();
}

void mg_ops_observe(uint64_t nanoseconds)
{
    if (!mg_thread.wants_time)
        return;
    mg_registry_lock();
    mg_matrix_history *history = history_of(declined.matrix);
    if (history)
        mg_observe(&history->operations[declined.kind], 1, 0, (double)nanoseconds,
                   declined.model_ns);
    mg_registry_unlock();
    mg_thread.wants_time = false;
}
