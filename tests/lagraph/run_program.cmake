# Runs one of LAGraph's own test programs under `megagrb run`, and demands that EXECUTOR (device
# or native) served calls of FUNCTION. Also takes MEGAGRB, PROGRAM and REPORT.

set(backend "$ENV{MGTEST_BACKEND}")
if(NOT backend)
  set(backend sim)
endif()
set(flags --mode always --backend ${backend} --cpu library)
if(EXECUTOR STREQUAL native)
  set(flags --cpu native)
endif()

file(REMOVE ${REPORT})
execute_process(
  COMMAND ${MEGAGRB} run ${flags} --report ${REPORT} -- ${PROGRAM}
  RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE output)
if(NOT status EQUAL 0 OR output MATCHES "megagrb simulator:")
  message(FATAL_ERROR "${output}\n${PROGRAM} ended with ${status}")
endif()

file(READ ${REPORT} report)
string(JSON calls GET "${report}" calls ${FUNCTION})
string(JSON served GET "${calls}" ${EXECUTOR})
if(NOT served GREATER 0)
  message(FATAL_ERROR "The ${EXECUTOR} form never served ${FUNCTION}: ${calls}")
endif()
message(STATUS "${FUNCTION}: ${calls}")
