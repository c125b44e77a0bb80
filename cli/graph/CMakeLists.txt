set(demo ${PROJECT_SOURCE_DIR}/datasets/demo.csv)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${demo})
file(READ ${demo} demo_bytes HEX)
string(REGEX REPLACE "(..)" "0x\\1," demo_bytes "${demo_bytes}")
configure_file(demo.c.in demo.c @ONLY)

add_library(mg_graph STATIC
  columns.c csr.c declared.c dimacs.c edge_list.c edges.c generate.c graph.c graphalytics.c ids.c
  layout.c lines.c load.c matrix_market.c numbers.c source.c text.c
  ${CMAKE_CURRENT_BINARY_DIR}/demo.c)
target_include_directories(mg_graph PUBLIC .)
target_link_libraries(mg_graph PRIVATE ZLIB::ZLIB Threads::Threads)

# Whoever links this chooses the GraphBLAS library.
add_library(mg_graph_matrix STATIC graph_matrix.c)
target_link_libraries(mg_graph_matrix PUBLIC mg_graph graphblas_header)
