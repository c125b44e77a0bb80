# megagrb bench. LAGraph is opened at run time, so it is not linked.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(mg_bench STATIC ${sources})
target_link_libraries(mg_bench PRIVATE mg_command mg_graph_matrix mg_reference m)
target_compile_definitions(mg_bench PRIVATE
  MG_LAGRAPH_LIBRARY="$<$<BOOL:${LAGRAPH_LIBRARY}>:${LAGRAPH_LIBRARY}>")
