/* submit.h: hands a single operation to the dispatcher, which chooses among the GPU, our CPU code
 * and the real library. Called with no lock. */
#ifndef MG_SUBMIT_H
#define MG_SUBMIT_H

#include "ops/task.h"

/* MG_OK if the call has been queued or done, with its GrB_Info in op->info. Anything else is why it
 * must be forwarded; nothing has then been changed, and op->task can take the library's time.
 * `screened` says that the call has passed the size filter, which may let it through only once. */
mg_status mg_ops_submit(mg_op_task *op, const mg_signature *signature, const mg_argument *arguments,
                        bool screened);

/* The same for op->request, which is made already. */
mg_status mg_ops_dispatch(mg_op_task *op);

#endif
