# The compiled parts of the wheel. They stand in the package's folder as they would in a prefix.

target_compile_definitions(megagrb PRIVATE MG_TLS_MODEL="local-dynamic")
# A wheel cannot hold symbolic links, so the file takes the soname.
set_property(TARGET megagrb PROPERTY VERSION)

add_executable(megagrb_graph graph_launcher.c)
target_link_libraries(megagrb_graph PRIVATE mg_command)
# It calls nothing in libmegagrb, which must come ahead of GraphBLAS all the same.
target_link_options(megagrb_graph PRIVATE LINKER:--no-as-needed)
target_compile_definitions(megagrb_graph PRIVATE
  MG_COMMANDS_MODULE="$<TARGET_FILE_NAME:megagrb_commands>")
set_property(TARGET megagrb_graph PROPERTY OUTPUT_NAME megagrb-graph)

set_property(TARGET megagrb_cli PROPERTY INSTALL_RPATH "$ORIGIN/../lib")
set_property(TARGET megagrb_graph megagrb_commands PROPERTY INSTALL_RPATH "$ORIGIN/..")

install(TARGETS megagrb LIBRARY DESTINATION lib NAMELINK_SKIP)
install(TARGETS megagrb_cli DESTINATION bin)
install(TARGETS megagrb_graph megagrb_commands DESTINATION lib/megagrb)

if(NOT TARGET megagrb_cuda)
  message(WARNING "This package has no CUDA backend, so it will not use a GPU. The algorithms and "
                  "the command run on the CPU. For the backend, build with nvcc (CUDA 12 or later).")
endif()
