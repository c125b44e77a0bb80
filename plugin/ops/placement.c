#include "ops/placement.h"

#include "ops/chain.h"
#include "ops/coherence.h"
#include "ops/submit.h"

enum { VECTORS_IN_A_LOOP = 8 };

static const mg_visit *const visit = &mg_queue.visit;

static void size_up(mg_offer *offer, uint64_t input_entries, uint64_t input_size, bool dense)
{
    double edges = (double)offer->view.entries * (double)input_entries / (double)input_size;
    offer->kind = dense ? MG_DENSE_PRODUCT : MG_SPARSE_PRODUCT;
    offer->is_step = true;
    offer->model_ns =
        1 + mg_cost_in_parallel(&mg_costs, edges * mg_costs.product_edge_ns, mg_host_threads());
    offer->device_ns =
        mg_costs.device_product_ns + (dense ? edges * mg_costs.device_product_edge_ns : 0);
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
    return arguments[signature->form == MG_FORM_VXM ? 5 : 4].pointer;
}

static GrB_Matrix input_of(const mg_signature *signature, const mg_argument *arguments)
{
    return arguments[signature->form == MG_FORM_VXM ? 4 : 5].pointer;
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
    MG_CHECK(mg_unknown_function() ? MG_UNKNOWN_LIBRARY : MG_OK);
    MG_CHECK(
        (signature->on_matrices ? mg_op_parse_columns : mg_op_parse)(&op, signature, arguments));
    mg_offer p = {.matrix = matrix, .weighted = op.matrix.used};
    MG_CHECK(mg_view_take(&p.view, matrix));
    if (mg_view_is_vector(&p.view))
        return MG_HOST_DATA; /* an inner product */
    if (p.view.read_only)
        return MG_READ_ONLY;
    MG_CHECK(mg_matrix_check(&p.view));
    MG_CHECK(input_size ? mg_visit_check_size(&p.view, mg_costs.device_entries) : MG_WOULD_FAIL);
    size_up(&p, input_entries, input_size, input_entries > mg_list_capacity((uint32_t)input_size));
    double cpu_ns;
    MG_CHECK(mg_visit_weigh(&cpu_ns, &p));
    *patience_ns = cpu_ns * mg_costs.busy_share;
    return MG_OK;
}

mg_status mg_placement_screen(double *patience_ns, const mg_signature *signature,
                              const mg_argument *arguments)
{
    bool any_stale = mg_any_is_stale(signature, arguments);
    bool is_product = mg_form_is_product(signature->form) || signature->form == MG_FORM_MXM;
    *patience_ns = any_stale ? -1 : 0;
    if (any_stale)
        return visit->on_device || is_product ? MG_OK : MG_HOST_DATA;
    if (is_product)
        return screen_product(patience_ns, signature, arguments);
    /* An output that has a device copy is likely to be wanted there again. */
    void *output = signature->roles[0] == 'X' ? NULL : arguments[0].pointer;
    if (!visit->on_device || !output || !mg_maybe_tracked(output))
        return MG_HOST_DATA;
    mg_record_state state = mg_record_look(output);
    return state.tracked && state.kind == MG_VECTOR_RECORD ? MG_OK : MG_HOST_DATA;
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
    mg_offer p = {.matrix = op->matrix.handle, .view = mirror->view, .weighted = op->matrix.used};
    size_up(&p, a->bounds.most, a->vector->size, a->bounds.dense);
    bool resident = mg_mirror_holds(mirror, mg_op_layouts(op, MG_STORED));
    /* Only a call that had a stale operand has not been weighed by the screen. */
    if (!op->weighed && !(follows && resident)) {
        double cpu_ns;
        MG_CHECK(follows ? MG_OK : mg_visit_check_size(&p.view, mg_costs.device_entries));
        MG_CHECK(mg_cost_is_hypersparse(&mg_costs, a->vector->size, p.view.entries) ? MG_SMALL
                                                                                    : MG_OK);
        MG_CHECK(mg_visit_weigh(&cpu_ns, &p));
    }
    mg_visit_enter(mirror, &p, VECTORS_IN_A_LOOP * mg_storage_bytes(a->vector->size, MG_FP64));
    return MG_OK;
}

mg_status mg_placement_decide(const mg_op *op)
{
    bool follows = mg_visit_review() && (mg_op_output(op)->storage.at || has_stale_operand(op));
    if (op->kind == MG_PRODUCT)
        return decide_product(op, follows);
    if (!follows)
        return MG_HOST_DATA;
    /* The bound on a sparse vector's entries may be far above what it has, so it earns nothing. */
    double entries = op->inputs[MG_A].is_scalar ? op->result.most : op->inputs[MG_A].bounds.most;
    double cpu_ns = mg_cost_in_parallel(&mg_costs, op->sweeps ? entries * mg_costs.element_ns : 0,
                                        mg_host_threads());
    mg_visit_earn(cpu_ns);
    return MG_OK;
}
