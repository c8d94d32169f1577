# cmake -DMEMLANE=... -DPROGRAM=NAME.cu -DEXPECTED=NAME.txt [-DOPTIONS=...] -P prints.cmake
# The programs make mistakes on purpose, so only their output is judged.
execute_process(COMMAND ${MEMLANE} run --device emulated ${OPTIONS} ${PROGRAM}
  OUTPUT_VARIABLE printed ERROR_VARIABLE report)
file(READ ${EXPECTED} expected)
if(NOT printed STREQUAL expected)
  message(NOTICE "${printed}\n${report}")
  message(FATAL_ERROR "${PROGRAM} printed the above, which is not ${EXPECTED}")
endif()
