# The emulator, which kernels built by opsieve_cuda_host_sources call.
include(${CMAKE_CURRENT_SOURCE_DIR}/OpsieveCudaHost.cmake)
find_package(Boost CONFIG REQUIRED COMPONENTS context)

file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_library(opsieve_cuda_emulator SHARED ${sources})
add_library(opsieve::cuda_emulator ALIAS opsieve_cuda_emulator)
# As system headers, its own would come after those that they stand in for.
set_target_properties(opsieve_cuda_emulator PROPERTIES EXPORT_NAME cuda_emulator EXPORT_NO_SYSTEM ON)
target_compile_features(opsieve_cuda_emulator INTERFACE cxx_std_17)
target_include_directories(opsieve_cuda_emulator PRIVATE ${root} PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:include/opsieve/cuda_host>)
target_link_libraries(opsieve_cuda_emulator PRIVATE absl::config Boost::context)
# It needs the sanitizers of a fuzzing build, but its coverage says nothing of a kernel.
target_compile_options(opsieve_cuda_emulator PRIVATE $<$<CXX_COMPILER_ID:Clang>:-fno-sanitize=fuzzer-no-link>)

if(OPSIEVE_INSTALL)
  install(TARGETS opsieve_cuda_emulator EXPORT opsieveTargets LIBRARY DESTINATION lib)
  install(DIRECTORY include/ DESTINATION include/opsieve/cuda_host)
  install(FILES OpsieveCudaHost.cmake compile_for_host.py DESTINATION lib/cmake/opsieve/public)
endif()
