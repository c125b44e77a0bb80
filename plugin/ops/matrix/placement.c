/* Where auto mode runs a call on matrices. One that begins a visit (ops/visit.h) must also repay
 * the download of its result. One whose operand is on the device alone follows it there. */
#include "cost/profile.h"
#include "device/startup.h"
#include "device/transfer.h"
#include "ops/chain.h"
#include "ops/matrix/call.h"
#include "ops/submit.h"

/* The inputs follow the output, the mask and the accumulator. */
enum { FIRST_INPUT = 3 };

/* Most calls cost the CPU about what an upload of their input would. A descriptor may ask for
 * A + A', which costs far more. */
static bool may_repay_an_upload(const mg_signature *signature, const mg_argument *arguments)
{
    mg_form form = signature->form;
    return form == MG_FORM_TRANSPOSE || (form >= MG_FORM_ADD && form <= MG_FORM_UNION &&
                                         arguments[form == MG_FORM_UNION ? 8 : 6].pointer);
}

static mg_status unless_device_is_gone(void)
{
    mg_status state = mg_device_status_now();
    return state == MG_STARTING ? MG_OK : state;
}

/* The tests come in order of their cost, since a query of one hop takes the CPU microseconds. */
static mg_status glance_at_product(const mg_argument *arguments)
{
    enum { MASK = 1, LEFT = 4, RIGHT, DESCRIPTOR };
    GrB_Index left, right, rows, columns;
    MG_CHECK(mg_status_of(REAL(GrB_Matrix_nvals, &left, arguments[LEFT].pointer)));
    MG_CHECK(mg_status_of(REAL(GrB_Matrix_nvals, &right, arguments[RIGHT].pointer)));
    if ((double)(left < right ? right : left) < mg_costs.recorded_entries)
        return MG_SMALL;
    MG_CHECK(unless_device_is_gone());
    GrB_Matrix larger = arguments[left < right ? RIGHT : LEFT].pointer;
    MG_CHECK(mg_status_of(REAL(GrB_Matrix_nrows, &rows, larger)));
    MG_CHECK(mg_status_of(REAL(GrB_Matrix_ncols, &columns, larger)));
    double inner = (double)(rows < columns ? rows : columns);
    double cpu_ns = (double)left * (double)right / inner * mg_costs.product_edge_ns;
    if (mg_queue.visit.matrix == larger)
        return MG_OK;
    if (cpu_ns > mg_costs.device_product_ns && arguments[MASK].pointer) {
        mg_descriptor flags;
        GrB_Index wanted;
        MG_CHECK(mg_descriptor_read(&flags, arguments[DESCRIPTOR].pointer));
        if (flags.complement)
            return MG_OK;
        MG_CHECK(mg_status_of(REAL(GrB_Matrix_nvals, &wanted, arguments[MASK].pointer)));
        cpu_ns = (double)wanted *
                 (mg_costs.mask_entry_ns + (double)(left + right) / inner * mg_costs.probe_ns);
    }
    return cpu_ns > mg_costs.device_product_ns ? MG_OK : MG_CPU_CHEAPER;
}

mg_status mg_matrix_glance(const mg_signature *signature, const mg_argument *arguments)
{
    if (signature->form == MG_FORM_MXM)
        return glance_at_product(arguments);
    if (signature->form == MG_FORM_DUP || signature->form == MG_FORM_FILL_MATRIX)
        return MG_HOST_DATA;
    bool uploads = may_repay_an_upload(signature, arguments);
    mg_status reason = MG_HOST_DATA;
    for (int i = FIRST_INPUT; signature->roles[i]; i++) {
        GrB_Index entries;
        void *input = arguments[i].pointer;
        if (signature->roles[i] != 'R' || !(uploads || mg_maybe_tracked(input)))
            continue;
        MG_CHECK(mg_status_of(REAL(GrB_Matrix_nvals, &entries, input)));
        if ((double)entries >= mg_costs.device_entries)
            return unless_device_is_gone();
        reason = MG_SMALL;
    }
    return reason;
}

/* The operand that keeps the history. */
static mg_role largest_operand(const mg_matrix_call *call)
{
    if (call->method == MG_BY_BATCH_PRODUCT)
        return call->graph;
    mg_role largest = MG_OLD;
    for (mg_role role = MG_MASK; role <= MG_B; role++)
        if (call->operands[role].handle &&
            (largest == MG_OLD || call->operands[role].entries >= call->operands[largest].entries))
            largest = role;
    return largest;
}

/* That which the history has, or else a sample, if `view` has the host's arrays. */
static bool find_profile(mg_graph_profile *profile, GrB_Matrix matrix, const mg_view *view,
                         bool has_arrays)
{
    mg_registry_lock();
    const mg_mirror *mirror = mg_mirror_of(mg_record_find(matrix));
    bool profiled = mirror && mirror->history.profiled;
    if (profiled)
        *profile = mirror->history.profile;
    mg_registry_unlock();
    if (profiled)
        return true;
    has_arrays &= view->rows == view->columns;
    *profile = has_arrays ? mg_profile_take(view) : mg_profile_guess(view);
    mg_registry_lock();
    mg_mirror *keeper = mg_mirror_of(mg_record_find(matrix));
    if (keeper && has_arrays) {
        keeper->history.profile = *profile;
        keeper->history.profiled = true;
    }
    mg_registry_unlock();
    return has_arrays;
}

const mg_graph_profile *mg_result_profile(mg_graph_profile *copy, const mg_matrix_call *call)
{
    const mg_matrix_operand *like = &call->operands[largest_operand(call)];
    mg_view view = like->mirror->view;
    if ((double)view.entries < mg_costs.recorded_entries || view.rows != view.columns ||
        like->rows != call->operands[MG_OLD].rows)
        return NULL;
    bool has_arrays = !like->mirror->record.stale && mg_view_take(&view, like->handle) == MG_OK;
    return find_profile(copy, like->handle, &view, has_arrays) ? copy : NULL;
}

static bool is_turned_round(const mg_matrix_call *call, mg_role role)
{
    return call->operands[role].transposed && call->op.kind == MG_POINTWISE;
}

static mg_matrix_work work_of(const mg_matrix_call *call, const mg_offer *offer, bool has_arrays)
{
    const mg_matrix_operand *C = &call->operands[MG_OLD], *M = &call->operands[MG_MASK];
    const mg_matrix_operand *graph = &call->operands[call->graph];
    mg_matrix_work work = {0};
    if (call->method == MG_BY_MASKED_PRODUCT) {
        mg_graph_profile profile;
        find_profile(&profile, offer->matrix, &offer->view, has_arrays);
        work.mask_entries = (double)M->entries;
        work.probes = work.mask_entries * profile.wedges / profile.entries;
        work.result_bytes = work.mask_entries * MG_BYTES_PER_ENTRY;
    } else if (call->method == MG_BY_BATCH_PRODUCT) {
        double places = (double)C->rows * (double)C->columns;
        work.terms = (double)call->operands[mg_other_operand(call->graph)].entries *
                     (double)graph->entries / (double)call->operands[MG_A].columns;
        double cells = (double)(call->rows_are_sources ? C->columns : C->rows) *
                       mg_planes((uint32_t)(call->rows_are_sources ? C->rows : C->columns));
        work.result_bytes = cells * sizeof(uint64_t) +
                            MG_BYTES_PER_ENTRY * (work.terms < places ? work.terms : places);
    } else {
        /* GraphBLAS writes a bitmap in place too, at the cost of the mask. */
        bool by_mask = call->method == MG_BY_BATCH && M->handle && !call->op.flags.complement;
        for (mg_role role = C->read && !by_mask ? MG_OLD : MG_MASK; role <= MG_B; role++) {
            work.entries += (double)call->operands[role].entries;
            work.transposed +=
                is_turned_round(call, role) ? (double)call->operands[role].entries : 0;
        }
        work.result_bytes = MG_BYTES_PER_ENTRY * (call->method == MG_BY_REDUCTION
                                                      ? (double)call->operands[MG_A].rows
                                                      : (double)offer->view.entries);
    }
    return work;
}

/* Either lock will do. Without the device's, the operand is not bound, and its type is a guess. */
static uint64_t missing_bytes(const mg_matrix_operand *operand)
{
    const mg_mirror *bound = operand->mirror;
    if (bound && (bound->only_on_device || bound->batch.pattern.at))
        return 0;
    mg_view like = {.rows = operand->rows, .entries = operand->entries, .type = MG_FP32};
    return mg_mirror_missing_bytes(mg_mirror_of(mg_record_find(operand->handle)),
                                   bound ? &bound->view : &like, operand->read);
}

/* Completes an offer that has the largest operand's view, and gives the bytes of the result. */
static uint64_t size_up(mg_offer *offer, const mg_matrix_call *call, bool has_arrays)
{
    const mg_matrix_operand *largest = &call->operands[largest_operand(call)];
    offer->matrix = largest->handle;
    offer->weighted = largest->read;
    offer->is_step = call->method == MG_BY_BATCH_PRODUCT;
    offer->kind = call->method == MG_BY_MASKED_PRODUCT ? MG_MASKED_PRODUCT
                  : offer->is_step                     ? MG_BATCH_PRODUCT
                                                       : MG_OTHER_MATRIX_CALL;
    mg_matrix_work work = work_of(call, offer, has_arrays);
    offer->model_ns = mg_cost_matrix_cpu_ns(&mg_costs, &work, mg_host_threads());
    offer->device_ns = mg_cost_matrix_device_ns(&mg_costs, &work) +
                       work.result_bytes / mg_costs.download_bytes_per_ns;
    return (uint64_t)work.result_bytes;
}

/* What the call would upload besides its largest operand. Either lock will do. */
static uint64_t other_bytes(const mg_matrix_call *call)
{
    const mg_matrix_operand *operands = call->operands;
    uint64_t bytes = 0;
    for (int role = operands[MG_OLD].read ? MG_OLD : MG_MASK; role <= MG_B; role++) {
        bool is_counted = !operands[role].handle ||
                          operands[role].handle == operands[largest_operand(call)].handle;
        for (int later = role + 1; later <= MG_B; later++)
            is_counted |= operands[later].handle == operands[role].handle;
        bytes += is_counted ? 0 : missing_bytes(&operands[role]);
    }
    return bytes;
}

/* The device spends memory on every row of every operand, the output too. A dimension that it has
 * paid for already is no obstacle. */
static mg_status check_dimensions(const mg_matrix_call *call)
{
    uint64_t longest = 0, paid_for = 0;
    for (int role = 0; role < MG_MATRIX_ROLES; role++) {
        const mg_matrix_operand *X = &call->operands[role];
        uint64_t longer = X->rows > X->columns ? X->rows : X->columns;
        longest = longer > longest ? longer : longest;
        if (X->mirror && X->mirror->only_on_device && longer > paid_for)
            paid_for = longer;
    }
    uint64_t entries = call->operands[largest_operand(call)].entries;
    return longest > paid_for && mg_cost_is_hypersparse(&mg_costs, longest, entries) ? MG_SMALL
                                                                                     : MG_OK;
}

/* Taking a view sorts a jumbled matrix, which a cheap call on the CPU would leave as it is. So one
 * whose operand has no record must first show, by its sizes, that it would move at once. */
static mg_status check_before_viewing(const mg_matrix_call *call)
{
    const mg_matrix_operand *largest = &call->operands[largest_operand(call)];
    if (call->method == MG_BY_MASKED_PRODUCT || call->method == MG_BY_BATCH_PRODUCT ||
        mg_record_look(largest->handle).tracked)
        return MG_OK;
    mg_offer offer = {.view.entries = largest->entries};
    size_up(&offer, call, false);
    double device_ns =
        offer.device_ns +
        mg_cost_setup_ns(&mg_costs, mg_transfer_ns(largest->entries * sizeof(uint32_t)), false);
    return offer.model_ns > device_ns ? mg_device_request(offer.model_ns, device_ns)
                                      : MG_CPU_CHEAPER;
}

mg_status mg_matrix_screen(double *patience_ns, const mg_op *parsed)
{
    mg_matrix_call call = {.op = *parsed};
    mg_offer offer = {0};
    double cpu_ns;
    MG_CHECK(mg_matrix_describe(&call, false));
    MG_CHECK(check_dimensions(&call));
    MG_CHECK(check_before_viewing(&call));
    MG_CHECK(mg_view_take(&offer.view, call.operands[largest_operand(&call)].handle));
    MG_CHECK(offer.view.read_only ? MG_READ_ONLY
                                  : mg_visit_check_size(&offer.view, mg_costs.recorded_entries));
    size_up(&offer, &call, true);
    mg_registry_lock();
    offer.other_bytes = other_bytes(&call);
    mg_registry_unlock();
    MG_CHECK(mg_visit_weigh(&cpu_ns, &offer));
    *patience_ns = cpu_ns * mg_costs.busy_share;
    return MG_OK;
}

/* The bytes of the call's inputs that only the device has. */
static uint64_t stranded_bytes(const mg_matrix_call *call)
{
    uint64_t bytes = 0;
    for (int role = call->operands[MG_OLD].read ? MG_OLD : MG_MASK; role <= MG_B; role++) {
        const mg_mirror *mirror = call->operands[role].mirror;
        if (mirror && mirror->only_on_device)
            bytes +=
                (mirror->view.entries + 1) * MG_BYTES_PER_ENTRY + mirror->batch.pattern.bytes / 2;
    }
    return bytes;
}

mg_status mg_matrix_decide(const mg_matrix_call *call)
{
    MG_CHECK(check_dimensions(call));
    const mg_matrix_operand *largest = &call->operands[largest_operand(call)];
    mg_offer offer = {.view = largest->mirror->view, .other_bytes = other_bytes(call)};
    bool has_arrays =
        !largest->mirror->record.stale && mg_view_take(&offer.view, largest->handle) == MG_OK;
    uint64_t result_bytes = size_up(&offer, call, has_arrays), stranded = stranded_bytes(call);
    bool follows = mg_visit_review() && stranded &&
                   mg_transfer_ns(missing_bytes(largest) + offer.other_bytes) <=
                       mg_transfer_ns(stranded) + offer.model_ns;
    if (follows && offer.kind == MG_OTHER_MATRIX_CALL) {
        mg_visit_earn(offer.model_ns);
        return MG_OK;
    }
    /* The screen guessed the output's entries from its memory, of which a full iso one has none. */
    const mg_matrix_operand *output = &call->operands[MG_OLD];
    bool misjudged = output->read && output->mirror->view.iso && output->entries > largest->entries;
    if (!follows && (!call->op.weighed || misjudged)) {
        double cpu_ns;
        MG_CHECK(mg_visit_check_size(&offer.view, mg_costs.recorded_entries));
        MG_CHECK(mg_visit_weigh(&cpu_ns, &offer));
    }
    mg_visit_enter(largest->mirror, &offer, result_bytes + stranded);
    return MG_OK;
}
