cmake_minimum_required(VERSION 4.4)
project(toy_device LANGUAGES CXX)
find_package(opsieve REQUIRED)

add_library(toy_device MODULE driver.cc kernels.cc runtime.cc)
target_link_libraries(toy_device PRIVATE opsieve::torch)

enable_testing()
add_test(NAME check COMMAND opsieve::cli check --load $<TARGET_FILE:toy_device> --backend toy
  --op relu --op exp --op mm --op matmul --op cumsum --cases 300)
set_tests_properties(check PROPERTIES
  PASS_REGULAR_EXPRESSION "1 operator only fell back[^\n]*aten::cumsum.*No new findings")
