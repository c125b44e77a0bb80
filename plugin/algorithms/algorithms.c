/* The six algorithms, each with its forms. */
#include "algorithms/device/device_run.h"
#include "algorithms/library/library.h"

#define FORMS(name) .device = &mg_##name##_on_device, .library = &mg_##name##_in_library

const mg_algorithm mg_bfs = {
    .command = "bfs", .analysis = MGrB_ANALYSIS_BFS, .has_sources = true, FORMS(bfs)};

const mg_algorithm mg_pagerank = {
    .command = "pagerank", .analysis = MGrB_ANALYSIS_PAGERANK, FORMS(pagerank)};

const mg_algorithm mg_sssp = {.command = "sssp",
                              .analysis = MGrB_ANALYSIS_SSSP,
                              .has_sources = true,
                              .weighted = true,
                              FORMS(sssp)};

const mg_algorithm mg_components = {
    .command = "cc", .analysis = MGrB_ANALYSIS_COMPONENTS, FORMS(components)};

const mg_algorithm mg_betweenness = {.command = "betweenness",
                                     .analysis = MGrB_ANALYSIS_BETWEENNESS,
                                     .has_sources = true,
                                     FORMS(betweenness)};

const mg_algorithm mg_triangles = {
    .command = "triangles", .analysis = MGrB_ANALYSIS_TRIANGLES, FORMS(triangles)};
