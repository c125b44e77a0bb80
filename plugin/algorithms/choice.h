/* choice.h: which executor runs a call of a whole algorithm, by the cost model and the history of
 * its matrix. Nothing here takes the device lock, or may be called with a lock held. */
#ifndef MG_CHOICE_H
#define MG_CHOICE_H

#include "algorithms/call.h"
#include "cost/history.h"
#include "host/view.h"

typedef struct {
    mg_view view; /* of the call's matrix */
    /* The host's copy is stale, and the view has only the shape of the device's. */
    bool stale;
    /* MG_OK if the device can take the call and the mode allows that; likewise a native form. */
    mg_status device;
    bool native;
    /* Its time says something of later calls, and the matrix has a record to keep that in. */
    bool observed;

    mg_work work;
    double model_ns[MG_EXECUTORS];    /* by the model alone */
    double expected_ns[MG_EXECUTORS]; /* corrected by the history */
    mg_executor cpu;                  /* that runs it if the device does not */
} mg_choice;

/* Sets `view`, `device` and `native`, by the options and the size of the matrix alone. */
void mg_choice_screen(mg_choice *choice, const mg_call *call);

/* Brings a stale matrix to the host, for a CPU executor, and takes its view. */
mg_status mg_choice_fetch(mg_choice *choice, const mg_call *call);

/* Sets the other fields of a screened choice. */
void mg_choice_estimate(mg_choice *choice, const mg_call *call);

/* In auto mode: MG_OK if the device is ready and should take the call. It may start the device. */
mg_status mg_choice_weigh_device(const mg_choice *choice, const mg_call *call);

/* Learns from a call that ran on the CPU. */
void mg_choice_observe(const mg_choice *choice, const mg_call *call, mg_executor executor,
                       uint64_t nanoseconds);

/* What the call asks of its algorithm, for the cost model. */
mg_problem mg_problem_of(const mg_call *call);

/* Whether the matrix may have a record, which holds only if it cannot change unseen. */
bool mg_may_record(const mg_view *view);

#endif
