add_library(mg_test_support STATIC answers.c child.c graphs.c native.c setup.c versions.c)
target_include_directories(mg_test_support PUBLIC . ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(mg_test_support PRIVATE
  BACKEND_DIRECTORY="${MEGAGRB_BACKEND_DIRECTORY}" PRIMARY_GRAPHBLAS="${GRAPHBLAS_LIBRARY}")
string(COMPARE NOTEQUAL "${MEGAGRB_SANITIZE}" "" sanitized)
target_compile_definitions(mg_test_support PUBLIC MGTEST_SANITIZED=${sanitized})
target_link_libraries(mg_test_support PUBLIC
  mg_reference mg_graph_matrix megagrb_tool cmocka Threads::Threads ${CMAKE_DL_LIBS})
add_dependencies(mg_test_support megagrb_sim)
if(TARGET megagrb_cuda)
  add_dependencies(mg_test_support megagrb_cuda)
endif()

mg_add_plugin_test(reference SOURCES test_reference.c PRIMARY_ONLY)
