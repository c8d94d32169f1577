memlane_test(device_model
  SOURCES device_model_test.cpp ${PROJECT_SOURCE_DIR}/core/emulator/runtime/device_model.cpp
  LINK memlane::records)
target_include_directories(device_model_test SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
target_compile_definitions(device_model_test PRIVATE MEMLANE_CUDA_MAJOR=${CUDAToolkit_VERSION_MAJOR})

# prints(TEST NAME [OPTION...]): programs/NAME.cu prints programs/NAME.txt on the emulated device.
function(prints test name)
  set(stem ${CMAKE_CURRENT_SOURCE_DIR}/programs/${name})
  add_test(NAME Runtime.${test} COMMAND ${CMAKE_COMMAND} -DMEMLANE=$<TARGET_FILE:memlane> -DPROGRAM=${stem}.cu
    -DEXPECTED=${stem}.txt "-DOPTIONS=${ARGN}" -P ${CMAKE_CURRENT_SOURCE_DIR}/prints.cmake)
  set_tests_properties(Runtime.${test} PROPERTIES LABELS emulator TIMEOUT 300)
endfunction()

prints(AnswersOrdinaryAndMistakenCallsAsAGpu runtime_facts)
prints(OrdersWorkAsAGpu stream_facts)
prints(TreatsEveryKindOfMemoryAsAGpu memory_facts)
prints(LibrariesAnswerAsNvidias library_facts)
prints(HoldsBackWorkThatTheHostCouldSee emulated_device --device-memory 64M)
prints(ServesPerThreadDefaultStreams per_thread --default-stream per-thread)
set_tests_properties(Runtime.HoldsBackWorkThatTheHostCouldSee PROPERTIES ENVIRONMENT MEMLANE_PITCH_ALIGNMENT=64)

# ends(TEST WAY PATTERN): what memlane says of programs/endings.cu matches PATTERN.
function(ends test way pattern)
  add_test(NAME Runtime.${test}
    COMMAND memlane run --device emulated ${CMAKE_CURRENT_SOURCE_DIR}/programs/endings.cu -- ${way})
  set_tests_properties(Runtime.${test} PROPERTIES LABELS emulator TIMEOUT 300 PASS_REGULAR_EXPRESSION ${pattern})
endfunction()

ends(StopsAtACallThatItLacks call "endings.cu:19.*cudaIpcGetMemHandle.*needs a GPU")
ends(RefusesTooMuchStaticSharedMemory shared "hoard.* uses 80000 bytes of static __shared__ memory")
ends(SaysWhyAKernelPrintedNothing printf "printf output never appeared")
ends(RunsWorkThatIsPendingAtExit pending "endings.cu:12: error: .*kernel-out-of-bounds")
