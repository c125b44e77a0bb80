/* Takes a matrix call through the planner, and runs it. */
#include "ops/matrix/call.h"
#include "ops/matrix/changes.h"
#include "ops/visit.h"
#include "runtime/counters.h"
#include "selftest/selftest.h"

static const mg_matrix_form *const forms[] = {[MG_BY_MERGE] = &mg_merge_form,
                                              [MG_BY_SCALING] = &mg_merge_form,
                                              [MG_BY_MASKED_PRODUCT] = &mg_masked_product_form,
                                              [MG_BY_BATCH] = &mg_batch_form,
                                              [MG_BY_BATCH_PRODUCT] = &mg_batch_form,
                                              [MG_BY_REDUCTION] = &mg_reduction_form};

mg_status mg_launch_steps(mg_launch_spec spec, mg_step_range *range, mg_step_range steps,
                          MGrB_Topology topology, void *target, const void *memory, size_t bytes)
{
    uint32_t count = steps.end - steps.first;
    spec.persistent = count > 1 && topology == MGrB_TOPOLOGY_FUSED &&
                      mg_steps_per_launch(&mg_device.info, spec.work) >= count;
    for (; !spec.persistent && steps.first + 1 < steps.end; steps.first++) {
        *range = (mg_step_range){steps.first, steps.first + 1};
        MG_CHECK(mg_launch_and_wait(&spec));
    }
    *range = steps;
    return mg_launch_and_read(&spec, target, memory, bytes);
}

/* The layouts of every role that has this one's matrix, or none if an earlier role has it. */
static mg_layouts layouts_of(const mg_matrix_call *call, int role)
{
    mg_layouts all = 0;
    for (int other = 0; other < MG_MATRIX_ROLES; other++)
        if (call->operands[other].mirror == call->operands[role].mirror) {
            if (other < role)
                return 0;
            all |= call->layouts[other];
        }
    return all;
}

static mg_matrix_needs measure(MGrB_Footprint *footprint, mg_matrix_call *call,
                               MGrB_Topology topology)
{
    call->topology = topology;
    for (int role = 0; role < MG_MATRIX_ROLES; role++)
        call->layouts[role] = 0;
    mg_matrix_needs needs = forms[call->method]->measure(call);
    uint64_t layout_bytes = 0, build_bytes = 0;
    for (int role = 0; role < MG_MATRIX_ROLES; role++) {
        if (!layouts_of(call, role))
            continue;
        mg_mirror_size size =
            mg_mirror_measure(call->operands[role].mirror, layouts_of(call, role), &mg_device.info);
        layout_bytes += size.bytes;
        build_bytes = size.build_bytes > build_bytes ? size.build_bytes : build_bytes;
    }
    *footprint = (MGrB_Footprint){.scratch = layout_bytes + build_bytes + needs.workspace,
                                  .output = needs.output};
    return needs;
}

static mg_status plan(mg_matrix_call *call)
{
    MGrB_PlanRequest request = {
        .analysis = MGrB_ANALYSIS_CHAIN, .layout_hash = call->method, .fusion_pressure = 1};
    for (int role = 0; role < MG_MATRIX_ROLES; role++) {
        const mg_mirror *mirror = call->operands[role].mirror;
        if (mirror && call->operands[role].entries && !mg_mirror_has_rows(mirror) &&
            !mirror->batch.pattern.at)
            mg_memory_refresh_later();
        /* A result's own hash changes with each level of a search, and would name no plan twice. */
        if (mirror && !mirror->only_on_device)
            request.layout_hash = request.layout_hash * 31 + mirror->layout_hash;
    }
    mg_memory_trim();
    mg_matrix_needs needs = {0};
    for (int topology = 0; topology < MGrB_TOPOLOGIES; topology++)
        needs = measure(&request.footprints[topology], call, (MGrB_Topology)topology);
    request.telemetry =
        (MGrB_Telemetry){.frontier_density = needs.density,
                         .readback_bytes = sizeof(mg_value_bits),
                         .dispatch_ns = (double)needs.work * mg_costs.device_entry_ns};
    MGrB_Execution execution;
    MG_CHECK(mg_plan(&execution, &request));
    mg_plan_count(execution.topology, execution.reason == MGrB_REASON_DOWNGRADED);
    measure(&request.footprints[execution.topology], call, execution.topology);
    return MG_OK;
}

static mg_status run(mg_matrix_call *call)
{
    MG_CHECK(plan(call));
    for (int role = 0; role < MG_MATRIX_ROLES; role++) {
        mg_mirror *mirror = call->operands[role].mirror;
        if (!mirror)
            continue;
        mirror->element_calls = 0;
        mg_mirror_pin(mirror, call->layouts[role]);
        if (mirror->batch.pattern.at && !call->layouts[role] && call->method >= MG_BY_BATCH &&
            (role != MG_OLD || call->operands[role].read))
            mg_lru_pin(&mirror->batch_lru);
    }
    for (int role = 0; role < MG_MATRIX_ROLES; role++)
        if (call->layouts[role])
            MG_CHECK(mg_mirror_build(call->operands[role].mirror, call->layouts[role]));
    return forms[call->method]->run(call);
}

/* An output that is wholly overwritten need not have its changes. */
static mg_status apply_changes(mg_matrix_call *call)
{
    bool any = false;
    for (int role = call->operands[MG_OLD].read ? MG_OLD : MG_MASK; role <= MG_B; role++) {
        mg_mirror *mirror = call->operands[role].mirror;
        if (mirror && mirror->changes.count) {
            MG_CHECK(mg_changes_apply(mirror));
            any = true;
        }
    }
    mg_mirror *output = call->operands[MG_OLD].mirror;
    if (output && output->changes.count)
        mg_mirror_drop_copies(output, false);
    return any ? mg_matrix_describe(call, true) : MG_OK;
}

mg_status mg_matrix_execute(mg_matrix_call *call, bool weighs)
{
    mg_pin_scope pins;
    MG_CHECK(mg_matrix_describe(call, true));
    MG_CHECK(weighs ? mg_matrix_decide(call) : MG_OK);
    MG_CHECK(mg_device_status_now());
    MG_CHECK(apply_changes(call));
    MG_CHECK(call->method == MG_BY_REDUCTION ? mg_selftest_operations() : MG_OK);
    MG_CHECK(mg_selftest_kernel(forms[call->method]->kernel));
    uint64_t kernels_before = mg_counted(MG_N_KERNEL_NS);
    mg_pins_open(&pins);
    mg_range_begin(mg_function_name(call->op.function));
    mg_status status = run(call);
    mg_range_end();
    mg_pins_close(&pins);
    mg_visit_earn(-(double)(mg_counted(MG_N_KERNEL_NS) - kernels_before));
    return status == MG_OK && call->method == MG_BY_REDUCTION ? mg_reduction_assign(call) : status;
}
