# cmake -DMEGAGRB=... -DEXAMPLE=program;argument... -DREPORT=file -P run_example.cmake
# The example must print the same with the plugin as without it, and run its products on the device.

set(backend $ENV{MGTEST_BACKEND})
if(NOT backend)
  set(backend sim)
endif()

execute_process(COMMAND ${EXAMPLE} OUTPUT_VARIABLE plain COMMAND_ERROR_IS_FATAL ANY)
execute_process(
  COMMAND ${MEGAGRB} run --backend ${backend} --mode always --report ${REPORT} -- ${EXAMPLE}
  OUTPUT_VARIABLE accelerated COMMAND_ERROR_IS_FATAL ANY)
if(plain STREQUAL "" OR NOT accelerated STREQUAL plain)
  message(FATAL_ERROR "Without the plugin:\n${plain}\nWith it:\n${accelerated}")
endif()

file(READ ${REPORT} report)
string(JSON device GET ${report} calls GrB_vxm device)
string(JSON cpu GET ${report} calls GrB_vxm cpu)
if(backend STREQUAL cuda AND report MATCHES "\"no_device\"")
  message("SKIPPED: there is no GPU")
elseif(device EQUAL 0 OR cpu GREATER 0)
  message(FATAL_ERROR "Products ran on the CPU:\n${report}")
endif()
