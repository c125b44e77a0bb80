add_library(mg_plan OBJECT
  buffers.c device.c execution.c index.c kernel_cache.c key.c layout.c names.c plan_cache.c
  sizing.c tuner.c)
target_include_directories(mg_plan PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_include_directories(mg_plan SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
set_target_properties(mg_plan PROPERTIES C_VISIBILITY_PRESET hidden)
