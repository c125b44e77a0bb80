add_library(graph_checks STATIC checks.c)
target_link_libraries(graph_checks PUBLIC mg_graph)

mg_add_test(graph_text SOURCES text.c formats.c tables.c LIBRARIES graph_checks ZLIB::ZLIB m)
mg_add_test(graph_load SOURCES load.c LIBRARIES graph_checks mg_graph_matrix graphblas)
mg_add_test(graph_reference SOURCES reference.c LIBRARIES mg_reference)

# Not a test: it prints how fast files load.
add_executable(graph_speed EXCLUDE_FROM_ALL speed.c)
target_link_libraries(graph_speed PRIVATE mg_graph)

option(MEGAGRB_FUZZ "Build fuzz_graph, the libFuzzer target of the graph readers (needs clang)" OFF)
if(MEGAGRB_FUZZ)
  target_compile_options(mg_graph PRIVATE -fsanitize=fuzzer-no-link)
  target_link_options(mg_graph INTERFACE -fsanitize=fuzzer-no-link)
  add_executable(fuzz_graph fuzz.c)
  target_link_libraries(fuzz_graph PRIVATE graph_checks)
  target_link_options(fuzz_graph PRIVATE -fsanitize=fuzzer)
else()
  # Keeps the target compiling, and known to the linter.
  add_library(fuzz_graph OBJECT fuzz.c)
  target_link_libraries(fuzz_graph PRIVATE graph_checks)
endif()
