/* names.c: the planner's enumerations in words. */
#include <megagrb/plan.h>

#define LOOK_UP(table, value)                                                                      \
    ((size_t)(value) < sizeof(table) / sizeof((table)[0]) ? (table)[value] : "unknown")

const char *MGrB_PlanStatus_message(MGrB_PlanStatus status)
{
    static const char *const messages[] = {
        [MGrB_PLAN_OK] = "success",
        [MGrB_PLAN_INVALID] = "an argument is malformed",
        [MGrB_PLAN_NO_MEMORY] = "out of host memory",
        [MGrB_PLAN_TOO_LARGE] = "a dimension or a total is too large",
        [MGrB_PLAN_OVER_BUDGET] = "not even the sparse plan fits the device memory budget",
        [MGrB_PLAN_BAD_LIMITS] = "the device's limits allow no launch",
        [MGrB_PLAN_NOT_RESIDENT] = "the device cannot hold persistent workers of this kernel",
        [MGrB_PLAN_LOAD_FAILED] = "the kernel could not be loaded",
    };
    return LOOK_UP(messages, status);
}

const char *MGrB_PlanReason_message(MGrB_PlanReason reason)
{
    static const char *const messages[] = {
        [MGrB_REASON_THIN_FRONTIER] = "the frontier is thin",
        [MGrB_REASON_TIGHT_MEMORY] = "device memory is tight",
        [MGrB_REASON_THICK_FRONTIER] = "the frontier is thick",
        [MGrB_REASON_MANY_STEPS] = "many steps would each need a launch and a readback",
        [MGrB_REASON_LAUNCH_OVERHEAD] = "launches would be a large share of the time",
        [MGrB_REASON_READBACK] = "much would be read back between steps",
        [MGrB_REASON_FORCED] = "this topology was asked for",
        [MGrB_REASON_NOT_COOPERATIVE] = "the device cannot launch cooperatively, which fused needs",
        [MGrB_REASON_DOWNGRADED] = "the preferred plan does not fit the memory budget",
    };
    return LOOK_UP(messages, reason);
}

const char *MGrB_Topology_name(MGrB_Topology topology)
{
    static const char *const names[] = {
        [MGrB_TOPOLOGY_SPARSE] = "sparse",
        [MGrB_TOPOLOGY_DENSE] = "dense",
        [MGrB_TOPOLOGY_FUSED] = "fused",
    };
    return LOOK_UP(names, topology);
}

const char *MGrB_Analysis_name(MGrB_Analysis analysis)
{
    static const char *const names[] = {
        [MGrB_ANALYSIS_BFS] = "bfs",
        [MGrB_ANALYSIS_PAGERANK] = "pagerank",
        [MGrB_ANALYSIS_SSSP] = "sssp",
        [MGrB_ANALYSIS_COMPONENTS] = "components",
        [MGrB_ANALYSIS_BETWEENNESS] = "betweenness",
        [MGrB_ANALYSIS_TRIANGLES] = "triangles",
        [MGrB_ANALYSIS_CHAIN] = "operation chain",
    };
    return LOOK_UP(names, analysis);
}
