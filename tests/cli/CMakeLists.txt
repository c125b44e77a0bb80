add_executable(cli_client client.c)
target_link_libraries(cli_client PRIVATE graphblas)
add_executable(cli_by_handle by_handle.c)
target_link_libraries(cli_by_handle PRIVATE ${CMAKE_DL_LIBS})

mg_add_test(cli_binary SOURCES binary.c ${PROJECT_SOURCE_DIR}/cli/binary.c)
target_include_directories(test_cli_binary PRIVATE ${PROJECT_SOURCE_DIR}/cli)
target_compile_definitions(test_cli_binary PRIVATE CLIENT="$<TARGET_FILE:cli_client>")
add_dependencies(test_cli_binary cli_client)

find_program(MEGAGRB_TEST_PYTHON python3)

# mg_add_command_test(NAME FILE [LABEL...]): a unittest file of the calling folder; see harness.py.
function(mg_add_command_test name file)
  if(NOT MEGAGRB_TEST_PYTHON)
    message(STATUS "python3 not found: the test ${name} is left out")
    return()
  endif()
  add_test(NAME ${name} COMMAND ${MEGAGRB_TEST_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/${file} -v)
  set_tests_properties(${name} PROPERTIES TIMEOUT 600 LABELS "${ARGN}")
  set_property(TEST ${name} PROPERTY ENVIRONMENT
    PYTHONPATH=${CMAKE_CURRENT_FUNCTION_LIST_DIR} MGTEST_BUILD=${PROJECT_BINARY_DIR})
endfunction()

foreach(topic answers archives arguments graphs output reading run doctor)
  mg_add_command_test(cli_${topic} test_${topic}.py)
endforeach()

# These need no sanitized run: the first only installs, and the others repeat on a larger scale
# what is tested above, against NetworkX, pandas, NumPy and SciPy.
if(NOT MEGAGRB_SANITIZE)
  mg_add_command_test(cli_manual test_manual.py)
  if(MEGAGRB_PYTHON)
    set(MEGAGRB_TEST_PYTHON ${MEGAGRB_PYTHON})
    mg_add_command_test(cli_networkx test_networkx.py)
    mg_add_command_test(cli_writers test_writers.py)
  endif()
endif()
