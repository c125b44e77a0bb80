set(MEGAGRB_LAGRAPH_TESTS "" CACHE PATH "The folder of test programs in a build of LAGraph")

function(mg_add_skipped_test name reason)
  add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} -E echo "skipped: ${reason}")
  set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION skipped)
endfunction()

if(TARGET lagraph)
  mg_add_plugin_test(lagraph_calls SOURCES calls.c LIBRARIES lagraph PRIMARY_ONLY)
else()
  mg_add_skipped_test(lagraph_calls "LAGraph was not found")
endif()

foreach(algorithm BreadthFirstSearch PageRank SingleSourceShortestPath ConnectedComponents
                  Betweenness TriangleCount)
  set(name lagraph_${algorithm})
  set(program ${MEGAGRB_LAGRAPH_TESTS}/test_${algorithm})
  if(NOT MEGAGRB_LAGRAPH_TESTS)
    mg_add_skipped_test(${name} "MEGAGRB_LAGRAPH_TESTS is not set")
  elseif(MEGAGRB_SANITIZE)
    mg_add_skipped_test(${name} "a sanitized library cannot be preloaded into LAGraph's programs")
  else()
    add_test(NAME ${name} COMMAND ${CMAKE_COMMAND}
      -DMEGAGRB=${PROJECT_BINARY_DIR}/bin/megagrb -DPROGRAM=${program} -DFUNCTION=LAGr_${algorithm}
      -DREPORT=${CMAKE_CURRENT_BINARY_DIR}/${algorithm}.json
      -P ${CMAKE_CURRENT_SOURCE_DIR}/run_program.cmake)
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "${mg_test_environment}" TIMEOUT 600)
  endif()
endforeach()
