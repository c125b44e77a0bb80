add_library(mg_trials STATIC trials.c)
target_link_libraries(mg_trials PUBLIC mg_test_support)

foreach(algorithm sssp components betweenness triangles)
  mg_add_plugin_test(${algorithm} SOURCES ${algorithm}.c LIBRARIES mg_trials)
endforeach()

if(TARGET lagraph)
  mg_add_plugin_test(lagraph_algorithms SOURCES lagraph.c LIBRARIES lagraph PRIMARY_ONLY)
endif()
