# A CUDA operator, tested on the host. See docs/reference/cuda.md.
cmake_minimum_required(VERSION 4.4)
project(cuda_softmax LANGUAGES CXX)

find_package(opsieve REQUIRED)

add_library(cuda_softmax MODULE)
opsieve_cuda_host_sources(cuda_softmax softmax.cu)
target_link_libraries(cuda_softmax PRIVATE opsieve::torch)
target_compile_options(cuda_softmax PRIVATE -O1)

enable_testing()
foreach(op softmax racy_softmax overrunning_softmax)
  add_test(NAME ${op} COMMAND opsieve::cli check --load $<TARGET_FILE:cuda_softmax> --op rows::${op}
    --like "aten::_softmax(dim=-1, half_to_float=False)" --dtype float32 --cases 100 --timeout 30s --jobs 1 --out ${op})
endforeach()
set_tests_properties(racy_softmax PROPERTIES PASS_REGULAR_EXPRESSION "agreement: .* wrong")
set_tests_properties(overrunning_softmax PROPERTIES PASS_REGULAR_EXPRESSION "memory: wrote")
