add_library(backend_test_device STATIC device.c)
target_include_directories(backend_test_device PUBLIC
  . ${PROJECT_SOURCE_DIR}/plugin ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(backend_test_device PRIVATE
  BACKEND_DIRECTORY="${MEGAGRB_BACKEND_DIRECTORY}")
target_link_libraries(backend_test_device PUBLIC cmocka ${CMAKE_DL_LIBS})
add_dependencies(backend_test_device megagrb_sim)

mg_add_test(backend_table SOURCES test_table.c LIBRARIES backend_test_device)
mg_add_test(simulator SOURCES test_simulator.c LIBRARIES backend_test_device)
mg_add_test(tracing SOURCES test_tracing.c LIBRARIES backend_test_device)
mg_needs_tracing(test_tracing)

if(TARGET megagrb_cuda)
  add_library(old_driver SHARED old_driver.c)
  set_target_properties(old_driver PROPERTIES OUTPUT_NAME cuda SOVERSION 1
    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/old_driver)

  mg_add_test(cuda_module SOURCES test_cuda_module.c LIBRARIES backend_test_device)
  add_dependencies(test_cuda_module megagrb_cuda old_driver)
  add_test(NAME cuda_old_driver COMMAND test_cuda_module $<TARGET_FILE:old_driver>)
endif()
