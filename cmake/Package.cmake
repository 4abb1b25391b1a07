# The targets that users link, and their installation. docs/reference/building.md lists them.

include(CMakePackageConfigHelpers)

# Makes opsieve::NAME, for add_subdirectory and for find_package alike.
function(opsieve_export target name)
  get_target_property(type ${target} TYPE)
  if(type STREQUAL EXECUTABLE)
    add_executable(opsieve::${name} ALIAS ${target})
  else()
    add_library(opsieve::${name} ALIAS ${target})
  endif()
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  if(OPSIEVE_INSTALL)
    install(TARGETS ${target} EXPORT opsieveTargets RUNTIME DESTINATION bin LIBRARY DESTINATION lib)
  endif()
endfunction()

function(opsieve_interface name)
  add_library(opsieve_with_${name} INTERFACE)
  target_link_libraries(opsieve_with_${name} INTERFACE ${ARGN})
  opsieve_export(opsieve_with_${name} ${name})
endfunction()

opsieve_interface(torch LibTorch::LibTorch)
# Users' kernels may be held to what nvcc and LibTorch take, so installed headers need no more.
target_compile_features(opsieve_with_torch INTERFACE cxx_std_20)

target_link_libraries(opsieve INTERFACE opsieve_with_torch)
target_include_directories(opsieve INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}> $<INSTALL_INTERFACE:include>)
opsieve_export(opsieve opsieve)
opsieve_export(opsieve_main cli)

# A project that builds GoogleTest itself must get no second one.
if(NOT TARGET GTest::gtest_main)
  find_package(GTest CONFIG QUIET)
endif()
opsieve_interface(gtest opsieve GTest::gtest_main)
opsieve_interface(rapidcheck opsieve rapidcheck)
opsieve_interface(plugin opsieve ${core_libraries})
target_include_directories(opsieve_with_plugin INTERFACE $<INSTALL_INTERFACE:include/opsieve/internal>)

include(${PROJECT_SOURCE_DIR}/fuzz_targets/OpsieveFuzzTarget.cmake)

if(NOT OPSIEVE_INSTALL)
  return()
endif()

function(opsieve_install_libraries folder)
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(type ${target} TYPE)
    if(type MATCHES "SHARED_LIBRARY|MODULE_LIBRARY")
      install(TARGETS ${target} LIBRARY DESTINATION lib)
    endif()
  endforeach()
  get_directory_property(folders DIRECTORY ${folder} SUBDIRECTORIES)
  foreach(inner IN LISTS folders)
    opsieve_install_libraries(${inner})
  endforeach()
endfunction()
opsieve_install_libraries(${PROJECT_SOURCE_DIR}/kernels)

install(DIRECTORY opsieve DESTINATION include)
install(DIRECTORY core generators backends properties subjects DESTINATION include/opsieve/internal
  FILES_MATCHING PATTERN *.h)
install(DIRECTORY corpus DESTINATION share/opsieve)
install(DIRECTORY docs DESTINATION share/doc/opsieve)
install(FILES README.md LICENSE DESTINATION share/doc/opsieve)

set(package lib/cmake/opsieve)
configure_package_config_file(cmake/opsieveConfig.cmake.in opsieveConfig.cmake
  INSTALL_DESTINATION ${package})
write_basic_package_version_file(opsieveConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT opsieveTargets NAMESPACE opsieve:: DESTINATION ${package})
install(FILES ${PROJECT_BINARY_DIR}/opsieveConfig.cmake ${PROJECT_BINARY_DIR}/opsieveConfigVersion.cmake
  cmake/FindLibTorch.cmake DESTINATION ${package})
install(FILES fuzz_targets/OpsieveFuzzTarget.cmake fuzz_targets/entry.cc fuzz_targets/pack.cmake
  DESTINATION ${package}/public)
