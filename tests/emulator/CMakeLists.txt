memlane_test(device_model
  SOURCES device_model_test.cpp ${PROJECT_SOURCE_DIR}/core/emulator/runtime/device_model.cpp
  LINK memlane::records)
target_include_directories(device_model_test SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
target_compile_definitions(device_model_test PRIVATE MEMLANE_CUDA_MAJOR=${CUDAToolkit_VERSION_MAJOR})
