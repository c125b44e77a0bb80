set(demo ${PROJECT_SOURCE_DIR}/datasets/demo.csv)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${demo})
file(READ ${demo} demo_bytes HEX)
string(REGEX REPLACE "(..)" "0x\\1," demo_bytes "${demo_bytes}")
configure_file(demo.c.in demo.c @ONLY)

add_library(mg_graph STATIC
  # Bytes, lines and fields
  file.c foreign.c lines.c numbers.c rows.c source.c text.c trailers.c
  # Edge lists
  advice.c columns.c edge_list.c header.c
  # The other formats
  declared.c dense.c dimacs.c generate.c lists.c matrix_market.c metis.c pajek.c vertex_list.c
  # From edges to CSR
  csr.c edges.c graph.c ids.c load.c names.c progress.c reader.c
  ${PROJECT_SOURCE_DIR}/plugin/runtime/available.c ${CMAKE_CURRENT_BINARY_DIR}/demo.c)
target_include_directories(mg_graph PUBLIC . PRIVATE ${PROJECT_SOURCE_DIR}/plugin)
target_include_directories(mg_graph SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
target_compile_options(mg_graph PRIVATE -fno-semantic-interposition)
target_link_libraries(mg_graph PRIVATE ZLIB::ZLIB Threads::Threads ${CMAKE_DL_LIBS} m)

# reader.h as a library to load at run time, for the Python package.
add_library(megagrb_reader MODULE reader.c)
target_link_libraries(megagrb_reader PRIVATE mg_graph)
target_link_options(megagrb_reader PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/reader.map)
set_property(TARGET megagrb_reader PROPERTY LIBRARY_OUTPUT_DIRECTORY ${MEGAGRB_BACKEND_DIRECTORY})
if(SKBUILD)
  install(TARGETS megagrb_reader DESTINATION lib/megagrb)
endif()

# Whoever links this chooses the GraphBLAS library.
add_library(mg_graph_matrix STATIC graph_matrix.c)
target_link_libraries(mg_graph_matrix PUBLIC mg_graph graphblas_header)
