set(MEGAGRB_LAGRAPH_TESTS "" CACHE PATH "The folder of test programs in a build of LAGraph")

function(mg_add_skipped_test name reason)
  add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} -E echo "skipped: ${reason}")
  set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION skipped)
endfunction()

# Stand-ins for LAGraph 1.1 and 1.2, and for a version that the plugin does not know.
foreach(minor 1 2 99)
  set(standin lagraph_standin_${minor})
  add_library(${standin} SHARED standin/algorithms.c standin/graph.c)
  target_include_directories(${standin} PUBLIC .)
  target_compile_definitions(${standin} PRIVATE STANDIN_MINOR=${minor})
  target_link_libraries(${standin} PRIVATE mg_reference graphblas_header)
  target_link_options(${standin} PRIVATE LINKER:-Bsymbolic-functions LINKER:--exclude-libs,ALL)
  set_target_properties(${standin} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endforeach()

set(suite calls.c compare.c graphs.c)
mg_add_plugin_test(lagraph_standin SOURCES ${suite} LIBRARIES lagraph_standin_1 PRIMARY_ONLY)
mg_add_plugin_test(lagraph_standin_newer SOURCES ${suite} LIBRARIES lagraph_standin_2)
if(TARGET lagraph)
  mg_add_plugin_test(lagraph_calls SOURCES ${suite} LIBRARIES lagraph PRIMARY_ONLY)
else()
  mg_add_skipped_test(lagraph_calls "LAGraph was not found")
endif()

set(suite properties.c graphs.c)
mg_add_plugin_test(lagraph_standin_properties SOURCES ${suite} LIBRARIES lagraph_standin_2)
if(TARGET lagraph)
  mg_add_plugin_test(lagraph_properties SOURCES ${suite} LIBRARIES lagraph PRIMARY_ONLY)
  get_filename_component(folder ${LAGRAPH_LIBRARY} DIRECTORY)
  find_library(LAGRAPHX_LIBRARY lagraphx PATHS ${folder} NO_DEFAULT_PATH)
else()
  mg_add_skipped_test(lagraph_properties "LAGraph was not found")
endif()

if(TARGET lagraph AND LAGRAPHX_LIBRARY)
  mg_add_plugin_test(lagraph_experimental SOURCES experimental.c graphs.c
    LIBRARIES ${LAGRAPHX_LIBRARY} lagraph PRIMARY_ONLY)
else()
  mg_add_skipped_test(lagraph_experimental "LAGraphX was not found")
  # It is still compiled, so that it is checked.
  add_library(lagraph_experimental_objects OBJECT experimental.c)
  target_link_libraries(lagraph_experimental_objects PRIVATE mg_test_support)
endif()

# Stand-ins for liblagraphx, whose extended search has had 7 arguments and 8.
foreach(minor 2 99)
  foreach(arguments 7 8)
    set(standin lagraphx_standin_${minor}_${arguments})
    add_library(${standin} SHARED standin/extended.c)
    target_compile_definitions(${standin} PRIVATE STANDIN_ARGUMENTS=${arguments})
    target_link_libraries(${standin} PRIVATE lagraph_standin_${minor} mg_reference graphblas_header)
    target_link_options(${standin} PRIVATE LINKER:-Bsymbolic-functions)
    set_target_properties(${standin} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    list(APPEND lagraphx_standins ${standin})
  endforeach()
endforeach()
mg_add_plugin_test(lagraph_extended SOURCES extended.c extended_checks.c LIBRARIES lagraph_standin_2)
mg_add_plugin_test(lagraph_extended_unknown
  SOURCES extended_unknown.c extended_checks.c LIBRARIES lagraph_standin_99 PRIMARY_ONLY)
mg_needs_tracing(test_lagraph_extended)
foreach(name lagraph_extended lagraph_extended_unknown)
  target_compile_definitions(${name}_objects PRIVATE STANDINS="${CMAKE_CURRENT_BINARY_DIR}")
  add_dependencies(test_${name} ${lagraphx_standins})
endforeach()

# LAGraph's own test programs, on the device and natively.
foreach(algorithm BreadthFirstSearch PageRank SingleSourceShortestPath ConnectedComponents
                  Betweenness TriangleCount)
  foreach(executor device native)
    set(name lagraph_${algorithm}_${executor})
    if(NOT MEGAGRB_LAGRAPH_TESTS)
      mg_add_skipped_test(${name} "MEGAGRB_LAGRAPH_TESTS is not set")
    elseif(MEGAGRB_SANITIZE)
      mg_add_skipped_test(${name} "a sanitized library cannot be preloaded into LAGraph's programs")
    else()
      add_test(NAME ${name} COMMAND ${CMAKE_COMMAND}
        -DMEGAGRB=${PROJECT_BINARY_DIR}/bin/megagrb -DEXECUTOR=${executor}
        -DPROGRAM=${MEGAGRB_LAGRAPH_TESTS}/test_${algorithm} -DFUNCTION=LAGr_${algorithm}
        -DREPORT=${CMAKE_CURRENT_BINARY_DIR}/${name}.json
        -P ${CMAKE_CURRENT_SOURCE_DIR}/run_program.cmake)
      set_tests_properties(${name} PROPERTIES ENVIRONMENT "${mg_test_environment}" TIMEOUT 600)
    endif()
  endforeach()
endforeach()
