foreach(device IN LISTS MEMLANE_DEVICES)
  memlane_test(buffers_${device} SOURCES buffers_test.cpp LINK memlane::buffers memlane::kernels_${device}
    SUFFIX .${device})
endforeach()
