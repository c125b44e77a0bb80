add_library(mg_reference STATIC changes.c pagerank.c paths.c structure.c traversal.c truss.c)
target_include_directories(mg_reference PUBLIC .)
target_link_libraries(mg_reference PUBLIC mg_graph m)
