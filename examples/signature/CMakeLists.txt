cmake_minimum_required(VERSION 4.4)
project(fused LANGUAGES CXX)

find_package(opsieve REQUIRED)

add_library(fused MODULE fused.cc)
target_link_libraries(fused PRIVATE opsieve::opsieve)

enable_testing()
add_test(NAME check COMMAND opsieve::cli check --load $<TARGET_FILE:fused> --cases 300 --jobs 1)
