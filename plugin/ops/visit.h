/* visit.h: a program's visits to the device, in auto mode.
 *
 * Only a call on a large matrix begins one, once the device would have saved enough on that matrix
 * to repay the upload. The calls on its results then follow it there, until a large call stays on
 * the CPU, or the kernels and the copies have cost more than the CPU would have. Each function
 * takes the registry lock itself. */
#ifndef MG_VISIT_H
#define MG_VISIT_H

#include "residency/mirror.h"

/* The registry lock guards what is not atomic. */
typedef struct {
    atomic_bool on_device;
    _Atomic(void *) matrix; /* of the latest call that was weighed there, until a retreat */
    bool counting;          /* from a move to the device until a retreat */
    double balance_ns;      /* the CPU's expected time, less that of kernels and copies */
    double allowance_ns;    /* how far it may fall, for getting the operands there at all */
    uint64_t vector_ns;     /* the part of the device's total that it includes */
} mg_visit;

/* A call that could begin a visit. */
typedef struct {
    GrB_Matrix matrix; /* its largest, which keeps the history */
    mg_view view;
    bool weighted;
    uint64_t other_bytes; /* that its other matrices would have to upload */
    mg_operation_kind kind;
    double model_ns; /* on the CPU */
    double device_ns;
    /* It is a step of a search. The next may have a hub in it, and the operands are cheapest to
     * move now, so it goes to the device whatever its size while a program gains on this matrix. */
    bool is_step;
} mg_offer;

/* MG_SMALL if the matrix has fewer entries than this, or too few for its dimensions. */
static inline mg_status mg_visit_check_size(const mg_view *view, double least_entries)
{
    uint64_t longer = view->rows > view->columns ? view->rows : view->columns;
    return (double)view->entries < least_entries ||
                   mg_cost_is_hypersparse(&mg_costs, longer, view->entries)
               ? MG_SMALL
               : MG_OK;
}

/* MG_OK if the call should move to the device, which is then ready. *cpu_ns is its expected time
 * otherwise. A refusal asks for the CPU's time, which mg_ops_observe then gets. */
mg_status mg_visit_weigh(double *cpu_ns, const mg_offer *offer);

/* Charges the copies so far, retreats if the visit has lost too much, and tells whether it goes on.
 */
bool mg_visit_review(void);

/* The call goes to the device, where its operands may take this many bytes to get. `mirror` is that
 * of offer->matrix. */
void mg_visit_enter(mg_mirror *mirror, const mg_offer *offer, uint64_t operand_bytes);

/* Adds to the balance: the CPU time that a call saves, or minus the time of kernels. */
void mg_visit_earn(double nanoseconds);

#endif
