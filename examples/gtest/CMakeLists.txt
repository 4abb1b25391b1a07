cmake_minimum_required(VERSION 4.4)
project(kernel_tests LANGUAGES CXX)

find_package(opsieve REQUIRED)

add_executable(kernel_test kernel_test.cc)
target_link_libraries(kernel_test PRIVATE opsieve::gtest)

enable_testing()
add_test(NAME kernel_test COMMAND kernel_test)

# The disabled test is of a wrong kernel, to show what a failure looks like.
add_test(NAME wrong_kernel
  COMMAND kernel_test --gtest_also_run_disabled_tests --gtest_filter=*Wrong*)
set_tests_properties(wrong_kernel PROPERTIES
  PASS_REGULAR_EXPRESSION "1 of 1 elements is wrong.*Replay: .*1 FAILED TEST")
