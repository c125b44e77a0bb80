# megagrb bench. LAGraph is opened at run time, so it is not linked.
add_library(mg_bench STATIC
  bench.c check.c cold.c lagraph.c loops.c machine.c measure.c operands.c overhead.c product.c
  table.c warm.c workload.c)
target_link_libraries(mg_bench PRIVATE mg_command mg_graph_matrix mg_reference m)
