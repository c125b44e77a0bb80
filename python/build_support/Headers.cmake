# For a build by pip: answers the searches of cmake/Dependencies.cmake from Python's packages.

find_package(Python REQUIRED COMPONENTS Interpreter)

set(GRAPHBLAS_INCLUDE_DIR ${PROJECT_BINARY_DIR}/graphblas)
execute_process(
  COMMAND ${Python_EXECUTABLE} ${CMAKE_CURRENT_LIST_DIR}/graphblas_header.py
          ${GRAPHBLAS_INCLUDE_DIR}/GraphBLAS.h
  COMMAND_ERROR_IS_FATAL ANY)
# That header has no `const`, which is harmless. A macro that it lacks must stop the build.
add_compile_options(
  "$<$<COMPILE_LANG_AND_ID:C,GNU>:-Wno-discarded-qualifiers>"
  "$<$<COMPILE_LANGUAGE:C>:-Wno-incompatible-pointer-types>"
  "$<$<COMPILE_LANGUAGE:C>:-Werror=implicit-function-declaration;-Werror=undef>")

# Neither library is linked: see graph_launcher.c.
set(GRAPHBLAS_LIBRARY "")
set(LAGRAPH_LIBRARY "")

# backend.py has pip install a package for each of these that the system lacks.
execute_process(
  COMMAND ${Python_EXECUTABLE} -c "import sys; print(*filter(None, sys.path), sep=';', end='')"
  OUTPUT_VARIABLE packages COMMAND_ERROR_IS_FATAL ANY)
find_path(XXHASH_INCLUDE_DIR xxhash.h
  PATHS ${packages} PATH_SUFFIXES pyarrow/include/arrow/vendored/xxhash)
list(TRANSFORM packages APPEND /cmeel.prefix OUTPUT_VARIABLE prefixes)
find_path(ZLIB_INCLUDE_DIR zlib.h PATHS ${prefixes} PATH_SUFFIXES include)
find_library(ZLIB_LIBRARY z PATHS ${prefixes} PATH_SUFFIXES lib64 lib)
