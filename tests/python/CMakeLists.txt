# Unmodified programs under `megagrb run`: the examples, and Python's clients of GraphBLAS.

set(MEGAGRB_PYTHON "" CACHE FILEPATH
  "A Python with python-graphblas, graphblas-algorithms, networkx, scipy and pytest")
set(MEGAGRB_PYTHON_WHEEL "" CACHE FILEPATH "A Python with the current suitesparse-graphblas wheel")

# mg_add_client_test(NAME NEEDS COMMAND...): skipped unless the variable NEEDS, if any, is set.
function(mg_add_client_test name needs)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "")
  set(command "${arg_UNPARSED_ARGUMENTS}")
  if(needs AND NOT ${needs})
    set(command ${CMAKE_COMMAND} -E echo "SKIPPED: ${needs} is not set")
  elseif(needs AND MEGAGRB_SANITIZE)
    set(command ${CMAKE_COMMAND} -E echo "SKIPPED: Python is not built with the sanitizers")
  endif()
  add_test(NAME ${name} COMMAND ${command})
  set(environment ${mg_test_environment} PYTHONDONTWRITEBYTECODE=1
    MGTEST_COMMAND=$<TARGET_FILE:megagrb_cli> ASAN_OPTIONS=verify_asan_link_order=0)
  set_tests_properties(${name} PROPERTIES
    SKIP_REGULAR_EXPRESSION "SKIPPED: " TIMEOUT 900 ENVIRONMENT "${environment}")
endfunction()

function(mg_add_example_test name needs)
  mg_add_client_test(example_${name} "${needs}" ${CMAKE_COMMAND}
    -DMEGAGRB=$<TARGET_FILE:megagrb_cli> "-DEXAMPLE=${ARGN};1000"
    -DREPORT=${CMAKE_CURRENT_BINARY_DIR}/${name}.json -P ${CMAKE_CURRENT_SOURCE_DIR}/run_example.cmake)
endfunction()

mg_add_example_test(bfs_loop "" $<TARGET_FILE:bfs_loop>)
foreach(name shortest_paths networkx_pagerank)
  mg_add_example_test(${name} MEGAGRB_PYTHON
    ${MEGAGRB_PYTHON} ${PROJECT_SOURCE_DIR}/examples/${name}.py)
endforeach()

foreach(name algorithms matrices processes upstream vector_calls)
  mg_add_client_test(python_${name} MEGAGRB_PYTHON ${MEGAGRB_PYTHON} -m pytest -q -rs
    -p no:cacheprovider -p no:randomly ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py)
endforeach()
set_tests_properties(python_upstream PROPERTIES LABELS slow)

mg_add_example_test(on_the_wheel MEGAGRB_PYTHON_WHEEL
  ${MEGAGRB_PYTHON_WHEEL} ${CMAKE_CURRENT_SOURCE_DIR}/programs/wheel_bfs.py)
