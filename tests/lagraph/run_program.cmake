# Runs one of LAGraph's own test programs under `megagrb run`, and demands that FUNCTION ran on the
# device. Takes MEGAGRB, PROGRAM, FUNCTION and REPORT.

set(backend "$ENV{MGTEST_BACKEND}")
if(NOT backend)
  set(backend sim)
endif()

file(REMOVE ${REPORT})
execute_process(
  COMMAND ${MEGAGRB} run --mode always --backend ${backend} --report ${REPORT} -- ${PROGRAM}
  RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE output)
if(NOT status EQUAL 0 OR output MATCHES "megagrb simulator:")
  message(FATAL_ERROR "${output}\n${PROGRAM} ended with ${status}")
endif()

file(READ ${REPORT} report)
string(JSON calls GET "${report}" calls ${FUNCTION})
string(JSON on_device GET "${calls}" device)
if(NOT on_device GREATER 0)
  message(FATAL_ERROR "${FUNCTION} never ran on the device: ${calls}")
endif()
message(STATUS "${FUNCTION}: ${calls}")
