set(demo ${PROJECT_SOURCE_DIR}/datasets/demo.csv)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${demo})
file(READ ${demo} demo_bytes HEX)
string(REGEX REPLACE "(..)" "0x\\1," demo_bytes "${demo_bytes}")
configure_file(demo.c.in demo.c @ONLY)

add_library(mg_graph STATIC
  # Bytes, lines and fields
  archive.c file.c foreign.c libarchive.c lines.c numbers.c source.c text.c
  # How to read a table
  claims.c columns.c ends.c grid.c header.c headings.c layout.c profile.c sample.c shapes.c
  # The formats
  adjacency.c declared.c dense.c dimacs.c edge_list.c generate.c graphalytics.c matrix_market.c
  metis.c pajek.c vertex_list.c
  # From edges to CSR
  csr.c edges.c graph.c ids.c labels.c load.c progress.c
  ${CMAKE_CURRENT_BINARY_DIR}/demo.c)
target_include_directories(mg_graph PUBLIC .)
target_link_libraries(mg_graph PRIVATE ZLIB::ZLIB Threads::Threads ${CMAKE_DL_LIBS})

# Whoever links this chooses the GraphBLAS library.
add_library(mg_graph_matrix STATIC graph_matrix.c)
target_link_libraries(mg_graph_matrix PUBLIC mg_graph graphblas_header)
