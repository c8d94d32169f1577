cmake_minimum_required(VERSION 3.18)
project(app LANGUAGES CXX CUDA)
add_executable(app main.cu kernels.cu input.cpp)
target_include_directories(app PRIVATE include)
