# The bundled kernels. They use no other code of opsieve, so this folder also
# builds by itself.
cmake_minimum_required(VERSION 4.4)
project(opsieve_kernels LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
  include(../cmake/Unite.cmake)
endif()

find_package(absl CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cc ops/*.cc)
opsieve_unite(sources kernels)
add_library(opsieve_kernels SHARED ${sources})
cmake_path(GET PROJECT_SOURCE_DIR PARENT_PATH root)
target_include_directories(opsieve_kernels PUBLIC $<BUILD_INTERFACE:${root}>)
target_link_libraries(opsieve_kernels
  PUBLIC absl::inlined_vector absl::span absl::status_macros absl::statusor absl::strings)

add_subdirectory(vulkan)
add_subdirectory(cuda)
