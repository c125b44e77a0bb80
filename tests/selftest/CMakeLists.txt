# The name of every kernel in the sources, so that one without a known-answer run fails the suite.
foreach(source IN LISTS MEGAGRB_KERNEL_SOURCES)
  file(STRINGS ${source} lines REGEX "^MG_KERNEL")
  list(TRANSFORM lines REPLACE "^MG_KERNEL[A-Z_]*\\(([a-z0-9_]+).*" "\"\\1\"")
  list(APPEND kernel_names ${lines})
endforeach()
list(JOIN kernel_names "," kernel_names)

mg_add_plugin_test(wrong_kernels SOURCES wrong_kernels.c PRIMARY_ONLY)
target_compile_definitions(wrong_kernels_objects PRIVATE KERNEL_NAMES=${kernel_names})
mg_add_plugin_test(known_answers SOURCES known_answers.c)
