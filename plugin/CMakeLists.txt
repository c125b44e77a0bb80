# libmegagrb.so, the library that is preloaded. Whatever it links is forced on the program and on
# every child, so it links only libc.

add_subdirectory(plan)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/plugin/plan/[^/]*$")
add_library(megagrb SHARED ${sources})
target_include_directories(megagrb
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(megagrb PRIVATE MG_VERSION="${PROJECT_VERSION}")
target_compile_options(megagrb PRIVATE -fno-semantic-interposition)
target_link_libraries(megagrb PRIVATE mg_plan graphblas_header Threads::Threads ${CMAKE_DL_LIBS})
# It has threads and exit handlers, so it must never be unloaded.
target_link_options(megagrb PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:-z,nodelete
  LINKER:--as-needed $<$<STREQUAL:$<C_COMPILER_ID>,GNU>:LINKER:-z,defs>)
set_target_properties(megagrb PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION 0 LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

# For the command and the tests: the library ahead of GraphBLAS, and tool/tool.h.
add_library(megagrb_tool INTERFACE)
target_include_directories(megagrb_tool INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(megagrb_tool INTERFACE megagrb graphblas_header)
