# The Python package: in lib/python/ of the build folder, or else in a wheel.

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 CONFIG REQUIRED)
cmake_path(GET LibTorch_CPU_LIBRARY PARENT_PATH torch_libraries)
find_library(LibTorch_PYTHON_LIBRARY torch_python PATHS ${torch_libraries} NO_DEFAULT_PATH REQUIRED)

set(folder ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/python)
set(package ${folder}/opsieve)

file(GLOB sources CONFIGURE_DEPENDS core/*.cc)
opsieve_unite(sources python)
Python_add_library(opsieve_python MODULE WITH_SOABI ${sources})
set_target_properties(opsieve_python PROPERTIES
  OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package} CXX_VISIBILITY_PRESET hidden)
target_link_libraries(opsieve_python PRIVATE
  opsieve ${core_libraries} pybind11::headers ${LibTorch_PYTHON_LIBRARY})
# The binary hands over to it.
add_dependencies(opsieve_main opsieve_python)

file(CONFIGURE OUTPUT ${package}/_build.py @ONLY CONTENT [[
VERSION = "@PROJECT_VERSION@"
TORCH = "@LibTorch_VERSION@"
]])
file(CREATE_LINK ${Python_EXECUTABLE} ${folder}/interpreter SYMBOLIC)
# torch.compile links -lgomp, which conda-forge's torch has only by its full name.
if(EXISTS ${torch_libraries}/libgomp.so.1)
  file(CREATE_LINK ${torch_libraries}/libgomp.so.1 ${folder}/libgomp.so SYMBOLIC)
endif()
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
  opsieve/*.py opsieve/*.pyi opsieve/py.typed)
file(MAKE_DIRECTORY ${package}/backends ${package}/runners)
foreach(source IN LISTS sources)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${source} ${folder}/${source} SYMBOLIC)
endforeach()

if(SKBUILD)
  include(Wheel.cmake)
elseif(OPSIEVE_BUILD_TESTS)
  set(extras ${CMAKE_CURRENT_BINARY_DIR}/extras)
  add_test(NAME python_extras COMMAND ${Python_EXECUTABLE} -m pip install --quiet --upgrade --no-deps
    --target ${extras} --requirement ${CMAKE_CURRENT_SOURCE_DIR}/tests/requirements.txt)
  set_tests_properties(python_extras PROPERTIES FIXTURES_SETUP python_extras COST 400)
  set(paths PYTHONPATH=path_list_prepend:${folder} PYTHONPATH=path_list_append:${extras}
    LIBRARY_PATH=path_list_append:${folder} PATH=path_list_prepend:${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
  add_test(NAME python COMMAND ${Python_EXECUTABLE} -m pytest -q -rs ${CMAKE_CURRENT_SOURCE_DIR}/tests)
  set_tests_properties(python PROPERTIES
    TIMEOUT 1800 COST 400 FIXTURES_REQUIRED python_extras ENVIRONMENT_MODIFICATION "${paths}")
endif()
