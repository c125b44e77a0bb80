add_executable(bfs_loop bfs_loop.c)
target_link_libraries(bfs_loop PRIVATE graphblas)
set_target_properties(bfs_loop PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
