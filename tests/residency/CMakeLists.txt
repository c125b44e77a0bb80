add_library(mg_test_current STATIC current.c)
target_link_libraries(mg_test_current PUBLIC mg_test_support)

mg_add_plugin_test(changes SOURCES changes.c LIBRARIES mg_test_current)
mg_add_plugin_test(version10 SOURCES version10.c LIBRARIES mg_test_current)
mg_add_plugin_test(layout_hash SOURCES layout_hash.c)
mg_add_plugin_test(symbols SOURCES symbols.c)
mg_add_plugin_test(verify SOURCES verify.c)
mg_add_plugin_test(memory SOURCES memory.c PRIMARY_ONLY)

add_library(future_library SHARED future_library.c)
target_link_libraries(future_library PRIVATE graphblas ${CMAKE_DL_LIBS})
target_link_options(future_library PRIVATE LINKER:--no-as-needed)
set_target_properties(future_library PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

mg_add_test(unknown_function SOURCES unknown_function.c
  LIBRARIES mg_test_current future_library graphblas)
target_link_options(test_unknown_function PRIVATE
  LINKER:--no-as-needed $<TARGET_FILE:megagrb> $<TARGET_FILE:future_library>)
