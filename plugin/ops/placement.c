#include "ops/placement.h"

#include "device/startup.h"
#include "device/transfer.h"
#include "ops/chain.h"
#include "ops/submit.h"

/* Savings beyond this are forgotten, so that a program whose work changes can still retreat. */
static const double MAX_BALANCE_NS = 1e9;

/* After a retreat, the CPU runs until the loss is this small a part of what the device would have
 * saved, so a program that cannot gain pays little for being tried again. */
enum { BACK_OFF = 20, VECTORS_IN_A_LOOP = 8 };

static mg_placement *const visit = &mg_queue.placement;

typedef struct {
    GrB_Matrix matrix;
    mg_view view;
    bool weighted;
    bool dense;      /* its input vector */
    double edges;    /* that it is expected to traverse */
    double model_ns; /* on the CPU */
} product;

/* The product that this thread is about to forward, if its time is wanted. */
static _Thread_local struct {
    GrB_Matrix matrix;
    bool dense;
    double model_ns;
} declined;

static void size_up(product *p, uint64_t input_entries, uint64_t input_size)
{
    p->dense = input_entries > mg_list_capacity((uint32_t)input_size);
    p->edges = (double)p->view.entries * (double)input_entries / (double)input_size;
    p->model_ns =
        1 + mg_cost_in_parallel(&mg_costs, p->edges * mg_costs.product_edge_ns, mg_host_threads());
}

/* Needs the registry lock. */
static mg_matrix_history *history_of(void *matrix)
{
    mg_record *record = mg_record_find(matrix);
    return record && record->kind == MG_MATRIX_RECORD
               ? &MG_CONTAINER(record, mg_mirror, record)->history
               : NULL;
}

/* Charges the copies of vectors so far, and retreats if the visit has lost too much. Needs the
 * registry lock. */
static void review_visit(void)
{
    uint64_t vector_ns = mg_device.transfers.vector_ns;
    visit->balance_ns -= (double)(vector_ns - visit->vector_ns);
    visit->vector_ns = vector_ns;
    if (!visit->on_device || visit->balance_ns > -visit->allowance_ns)
        return;
    mg_matrix_history *history = history_of(visit->matrix);
    if (history)
        history->missed_by_products_ns = BACK_OFF * visit->balance_ns;
    visit->on_device = visit->counting = false;
    visit->matrix = NULL;
}

void mg_placement_charge(double nanoseconds)
{
    mg_registry_lock();
    visit->balance_ns -= nanoseconds;
    mg_registry_unlock();
}

/* Whether a product that the host could run should move to the device instead. */
static mg_status weigh(double *cpu_ns, const product *p)
{
    mg_mirror *mirror;
    mg_registry_lock();
    review_visit();
    mg_status status = mg_mirror_find_or_add(&mirror, p->matrix, &p->view);
    if (status != MG_OK) {
        mg_registry_unlock();
        return status;
    }
    mg_matrix_history *history = &mirror->history;
    *cpu_ns = mg_observed_ns(&history->products[p->dense], p->model_ns);
    double device_ns =
        mg_costs.device_product_ns + (p->dense ? p->edges * mg_costs.device_product_edge_ns : 0);
    bool gains = *cpu_ns > device_ns;
    history->missed_by_products_ns += gains ? *cpu_ns - device_ns : 0;
    double missed_ns = history->missed_by_products_ns;
    uint64_t missing = mg_mirror_missing_bytes(mirror, &p->view, p->weighted);
    mg_registry_unlock();

    /* While a program gains on this matrix, even its sparse steps go to the device: the next may
     * have a hub in it, and the vectors are cheapest to move now. The balance catches a program
     * that stays sparse. Otherwise, upload once the missed savings reach twice the transfer time:
     * once for the copy, and once for building the transpose or row blocks. */
    double setup_ns = missing ? 2 * mg_transfer_ns(missing) + mg_costs.known_answer_ns : 0;
    status = gains || (visit->matrix == p->matrix && !missing)
                 ? mg_device_request(*cpu_ns, setup_ns + device_ns)
                 : MG_CPU_CHEAPER;
    if (status == MG_OK && missed_ns < setup_ns)
        status = MG_CPU_CHEAPER;
    if (status != MG_OK) {
        if (gains)
            visit->on_device = false;
        mg_thread.wants_time = true;
        declined.matrix = p->matrix;
        declined.dense = p->dense;
        declined.model_ns = p->model_ns;
    }
    return status;
}

static mg_status check_size(const mg_view *view)
{
    uint64_t longer = view->rows > view->columns ? view->rows : view->columns;
    return (double)view->entries < mg_costs.device_entries ||
                   mg_cost_is_hypersparse(&mg_costs, longer, view->entries)
               ? MG_SMALL
               : MG_OK;
}

/* The tests come in order of their cost, since a query of one vertex takes the CPU only a
 * microsecond or so. */
static inline mg_status glance(GrB_Index *input_entries, GrB_Index *input_size, GrB_Matrix matrix,
                               GrB_Matrix input)
{
    GrB_Index entries;
    MG_CHECK(mg_status_of(REAL(GrB_Matrix_nvals, &entries, matrix)));
    if ((double)entries < mg_costs.device_entries)
        return MG_SMALL;
    mg_status state = mg_device_status_now();
    if (state != MG_OK && state != MG_STARTING)
        return state;
    MG_CHECK(mg_status_of(REAL(GrB_Matrix_nvals, input_entries, input)));
    MG_CHECK(mg_status_of(REAL(GrB_Matrix_nrows, input_size, input)));
    bool brief = (double)entries * (double)*input_entries * mg_costs.product_edge_ns <=
                 mg_costs.device_product_ns * (double)*input_size;
    return brief && visit->matrix != matrix ? MG_CPU_CHEAPER : MG_OK;
}

static GrB_Matrix matrix_of(const mg_signature *signature, const mg_argument *arguments)
{
    return arguments[signature->form == MG_FORM_MXV ? 4 : 5].pointer;
}

static GrB_Matrix input_of(const mg_signature *signature, const mg_argument *arguments)
{
    return arguments[signature->form == MG_FORM_MXV ? 5 : 4].pointer;
}

mg_status mg_ops_glance(const mg_signature *signature, const mg_argument *arguments)
{
    GrB_Index input_entries, input_size;
    return glance(&input_entries, &input_size, matrix_of(signature, arguments),
                  input_of(signature, arguments));
}

/* For a product whose operands are all current on the host. */
static mg_status screen_product(double *patience_ns, const mg_signature *signature,
                                const mg_argument *arguments)
{
    GrB_Matrix matrix = matrix_of(signature, arguments);
    GrB_Index input_entries, input_size;
    MG_CHECK(glance(&input_entries, &input_size, matrix, input_of(signature, arguments)));

    /* A call that has no device form must not start the device, or count as a missed saving. */
    mg_op op;
    MG_CHECK(mg_unknown_function() ? MG_UNKNOWN_LIBRARY : mg_op_parse(&op, signature, arguments));
    product p = {.matrix = matrix, .weighted = op.matrix.used};
    MG_CHECK(mg_view_take(&p.view, matrix));
    if (mg_view_is_vector(&p.view))
        return MG_HOST_DATA; /* an inner product */
    if (p.view.read_only)
        return MG_READ_ONLY;
    MG_CHECK(mg_matrix_check(&p.view));
    MG_CHECK(input_size ? check_size(&p.view) : MG_WOULD_FAIL);
    size_up(&p, input_entries, input_size);
    double cpu_ns;
    MG_CHECK(weigh(&cpu_ns, &p));
    *patience_ns = cpu_ns * mg_costs.busy_share;
    return MG_OK;
}

mg_status mg_placement_screen(double *patience_ns, const mg_signature *signature,
                              const mg_argument *arguments)
{
    bool any_stale = false;
    for (int i = 0; signature->roles[i]; i++)
        if (signature->roles[i] != 'X' && signature->roles[i] != 'V' && arguments[i].pointer)
            any_stale |= mg_is_stale(arguments[i].pointer);
    *patience_ns = any_stale ? -1 : 0;
    if (any_stale)
        return visit->on_device || mg_form_is_product(signature->form) ? MG_OK : MG_HOST_DATA;
    if (mg_form_is_product(signature->form))
        return screen_product(patience_ns, signature, arguments);
    /* An output that has a device copy is likely to be wanted there again. */
    void *output = signature->roles[0] == 'X' ? NULL : arguments[0].pointer;
    if (!visit->on_device || !output || !mg_maybe_tracked(output))
        return MG_HOST_DATA;
    mg_record_state state = mg_record_look(output);
    return state.tracked && state.kind == MG_VECTOR_RECORD ? MG_OK : MG_HOST_DATA;
}

/* Needs the registry lock. */
static void earn(double nanoseconds)
{
    double balance = visit->balance_ns + nanoseconds;
    visit->balance_ns = balance < MAX_BALANCE_NS ? balance : MAX_BALANCE_NS;
}

static bool has_stale_operand(const mg_op *op)
{
    for (int role = 0; role < MG_OPERANDS; role++)
        if (op->inputs[role].vector && op->inputs[role].vector->record.stale)
            return true;
    return false;
}

static mg_status decide_product(const mg_op *op, bool follows)
{
    mg_mirror *mirror = op->matrix.mirror;
    const mg_input *a = &op->inputs[MG_A];
    product p = {.matrix = op->matrix.handle, .view = mirror->view, .weighted = op->matrix.used};
    size_up(&p, a->bounds.most, a->vector->size);
    p.dense = a->bounds.dense;
    bool resident = mg_mirror_holds(mirror, mg_op_layouts(op, MG_STORED));
    /* Only a call that had a stale operand has not been weighed by the screen. */
    if (!op->weighed && !(follows && resident)) {
        double cpu_ns;
        MG_CHECK(follows ? MG_OK : check_size(&p.view));
        MG_CHECK(mg_cost_is_hypersparse(&mg_costs, a->vector->size, p.view.entries) ? MG_SMALL
                                                                                    : MG_OK);
        MG_CHECK(weigh(&cpu_ns, &p));
    }
    double allowance_ns =
        1e6 + mg_transfer_ns(VECTORS_IN_A_LOOP * mg_storage_bytes(a->vector->size, MG_FP64));
    mg_registry_lock();
    if (!visit->counting)
        visit->balance_ns = 0;
    visit->on_device = visit->counting = true;
    visit->matrix = p.matrix;
    visit->allowance_ns = allowance_ns;
    mirror->history.missed_by_products_ns = 0;
    earn(mg_observed_ns(&mirror->history.products[p.dense], p.model_ns) -
         mg_costs.device_product_ns);
    mg_registry_unlock();
    return MG_OK;
}

mg_status mg_placement_decide(const mg_op *op)
{
    mg_registry_lock();
    review_visit();
    mg_registry_unlock();
    bool follows = visit->on_device && (mg_op_output(op)->storage.at || has_stale_operand(op));
    if (op->kind == MG_PRODUCT)
        return decide_product(op, follows);
    if (!follows)
        return MG_HOST_DATA;
    /* The bound on a sparse vector's entries may be far above what it has, so it earns nothing. */
    double entries = op->inputs[MG_A].is_scalar ? op->result.most : op->inputs[MG_A].bounds.most;
    double cpu_ns = mg_cost_in_parallel(&mg_costs, op->sweeps ? entries * mg_costs.element_ns : 0,
                                        mg_host_threads());
    mg_registry_lock();
    earn(cpu_ns);
    mg_registry_unlock();
    return MG_OK;
}

void mg_ops_observe(uint64_t nanoseconds)
{
    if (!mg_thread.wants_time)
        return;
    mg_registry_lock();
    mg_matrix_history *history = history_of(declined.matrix);
    if (history)
        mg_observe(&history->products[declined.dense], 1, 0, (double)nanoseconds,
                   declined.model_ns);
    mg_registry_unlock();
    mg_thread.wants_time = false;
}
