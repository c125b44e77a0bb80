foreach(part buffers execution kernel_cache key layout plan_cache sizing)
  mg_add_test(plan_${part} SOURCES ${part}.c LIBRARIES mg_plan)
endforeach()

mg_add_test(plan_allocation SOURCES allocation.c LIBRARIES mg_plan)
target_link_options(test_plan_allocation PRIVATE LINKER:--wrap=calloc)
