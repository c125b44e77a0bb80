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
            [MG_NATIVE] =          {2e3,   100,  10,     0.3,   0.3,       0},
            [MG_LIBRARY] =         {30e3,  10e3, 40,     1.5,   1,         0}},
        [MGrB_ANALYSIS_PAGERANK] = {
            [MG_ON_DEVICE] =       {30e3,  2e3,  0.01,   0.002, 0.001,     0},
            [MG_NATIVE] =          {2e3,   500,  2,      0.5,   0.8,       0},
            [MG_LIBRARY] =         {30e3,  10e3, 5,      0.9,   1.5,       0}},
        [MGrB_ANALYSIS_SSSP] = {
            [MG_ON_DEVICE] =       {30e3,  4e3,  0.05,   0.05,  0.1,       0},
            [MG_NATIVE] =          {5e3,   100,  30,     8,     10,        0},
            [MG_LIBRARY] =         {100e3, 50e3, 300,    40,    20,        0}},
        [MGrB_ANALYSIS_COMPONENTS] = {
            [MG_ON_DEVICE] =       {30e3,  2e3,  0.1,    0.005, 0.005,     0},
            [MG_NATIVE] =          {2e3,   500,  30,     0.2,   0.5,       0},
            [MG_LIBRARY] =         {100e3, 20e3, 200,    1,     1,         0}},
        [MGrB_ANALYSIS_BETWEENNESS] = {
            [MG_ON_DEVICE] =       {30e3,  4e3,  0.05,   0.02,  0.03,      0},
            [MG_NATIVE] =          {5e3,   100,  50,     3,     6,         0},
            [MG_LIBRARY] =         {100e3, 30e3, 150,    10,    15,        0}},
        [MGrB_ANALYSIS_TRIANGLES] = {
            [MG_ON_DEVICE] =       {30e3,  2e3,  0.05,   0.1,   0,         0.005},
            [MG_NATIVE] =          {2e3,   500,  10,     5,     20,        0.2},
            [MG_LIBRARY] =         {50e3,  10e3, 20,     15,    100,       3}}}};
/* clang-format on */

double *mg_cost_constant(mg_cost_table *table, const char *name)
{
#define MATCH(field, value)                                                                        \
    if (strcmp(name, #field) == 0)                                                                 \
        return &table->field;
    MG_COST_CONSTANTS(MATCH)
    return NULL;
}
