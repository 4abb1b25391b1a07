cmake_minimum_required(VERSION 4.4)
project(loops LANGUAGES CXX)

find_package(opsieve REQUIRED)

add_library(loops MODULE loops.cc)
target_link_libraries(loops PRIVATE opsieve::plugin)

enable_testing()
add_test(NAME check COMMAND opsieve::cli check --load $<TARGET_FILE:loops> --cases 300 --jobs 1)
