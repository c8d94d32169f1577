add_subdirectory(emulator)
add_subdirectory(layout)
add_subdirectory(trace)
add_subdirectory(replay)
