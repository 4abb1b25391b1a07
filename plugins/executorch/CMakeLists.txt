# The back end executorch-vulkan. docs/reference/executorch.md says how to build it.
cmake_minimum_required(VERSION 4.4)
project(opsieve_executorch CXX)

set(EXECUTORCH_BUILD "" CACHE PATH "ExecuTorch's CMake build folder")
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo)
endif()
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

find_package(opsieve REQUIRED)
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Embed)
include(executorch.cmake)

add_library(opsieve_executorch MODULE
  backend.cc claims.cc exporter.cc generation.cc python.cc runtime.cc)
target_compile_features(opsieve_executorch PRIVATE cxx_std_20)
target_link_libraries(opsieve_executorch PRIVATE
  opsieve::plugin Python::Python executorch::vulkan)
target_compile_definitions(opsieve_executorch PRIVATE
  CLAIMS_FOLDER="${PROJECT_SOURCE_DIR}"
  EXECUTORCH_CHECKOUT="${EXECUTORCH_CHECKOUT}"
  EXECUTORCH_VERSION="${EXECUTORCH_VERSION}"
  PYTHON_LIBRARY="${Python_LIBRARIES}"
  PYTHON_PROGRAM="${Python_EXECUTABLE}")
# volk defines the loader's function names as data, and ExecuTorch has its own
# copy of c10. Hidden, neither meets the ones that opsieve uses.
target_link_options(opsieve_executorch PRIVATE
  LINKER:--exclude-libs,ALL LINKER:-Bsymbolic LINKER:--no-undefined)
