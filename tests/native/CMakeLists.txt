# The suites of tests/algorithms again, on the native forms and with every version of GraphBLAS.
get_property(algorithm_tests DIRECTORY ../algorithms PROPERTY TESTS)
list(FILTER algorithm_tests INCLUDE REGEX
  "^(bfs|pagerank|pagerank_variants|sssp|components|betweenness|path_counts|triangles|real_graphs)(\\.[0-9.]+)?$")
foreach(name IN LISTS algorithm_tests)
  add_test(NAME native_${name} COMMAND test_${name})
  set_tests_properties(native_${name} PROPERTIES
    ENVIRONMENT "MGTEST_NATIVE=1;${mg_test_environment}" SKIP_RETURN_CODE 77 TIMEOUT 600)
endforeach()
