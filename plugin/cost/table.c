#include "cost/table.h"

#include <string.h>

#define VALUE(name, value) .name = (value),

/* docs/cost-model.md says how the rates are fitted. The device's are starting points from
 * prototypes and peers on an H100, and have not been fitted to these kernels. */
/* clang-format off */
mg_cost_table mg_costs = {
    MG_COST_CONSTANTS(VALUE)
    .rates = {
        /*                          call   step  vertex  entry  scattered  wedge */
        [MGrB_ANALYSIS_BFS] = {
            [MG_ON_DEVICE] =       {30e3,  4e3,  0.01,   0.003, 0.004,     0},
            [MG_NATIVE] =          {2e3,   3e3,  25,     0.05,  0.7,       0},
            [MG_LIBRARY] =         {30e3,  18e3, 70,     0.1,   0.8,       0}},
        [MGrB_ANALYSIS_PAGERANK] = {
            [MG_ON_DEVICE] =       {30e3,  2e3,  0.01,   0.002, 0.001,     0},
            [MG_NATIVE] =          {2e3,   1e3,  2.5,    0.7,   2.1,       0},
            [MG_LIBRARY] =         {100e3, 30e3, 8,      0.8,   4,         0}},
        [MGrB_ANALYSIS_SSSP] = {
            [MG_ON_DEVICE] =       {30e3,  4e3,  0.05,   0.05,  0.1,       0},
            [MG_NATIVE] =          {5e3,   1.5e3,25,     3,     30,        0},
            [MG_LIBRARY] =         {100e3, 8e3,  330,    4,     100,       0}},
        [MGrB_ANALYSIS_COMPONENTS] = {
            [MG_ON_DEVICE] =       {30e3,  2e3,  0.1,    0.005, 0.005,     0},
            [MG_NATIVE] =          {2e3,   500,  18,     0.05,  2,         0},
            [MG_LIBRARY] =         {50e3,  5e3,  105,    0.15,  7,         0}},
        [MGrB_ANALYSIS_BETWEENNESS] = {
            [MG_ON_DEVICE] =       {30e3,  4e3,  0.05,   0.02,  0.03,      0},
            [MG_NATIVE] =          {5e3,   300,  22,     0.8,   15,        0},
            [MG_LIBRARY] =         {50e3,  19e3, 130,    1.5,   46,        0}},
        [MGrB_ANALYSIS_TRIANGLES] = {
            [MG_ON_DEVICE] =       {30e3,  2e3,  0.05,   0.1,   0,         0.005},
            [MG_NATIVE] =          {2e3,   500,  2,      4,     37,        0.065},
            [MG_LIBRARY] =         {20e3,  2e3,  11,     14,    220,       2.6}}}};
/* clang-format on */

double *mg_cost_constant(mg_cost_table *table, const char *name)
{
#define MATCH(field, value)                                                                        \
    if (strcmp(name, #field) == 0)                                                                 \
        return &table->field;
    MG_COST_CONSTANTS(MATCH)
    return NULL;
}
