# The reports, as a browser and the parsers of CI systems read them.

set(tools ${CMAKE_CURRENT_BINARY_DIR}/tools)
add_test(NAME report_tools COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install ${tools})
set_tests_properties(report_tools PROPERTIES FIXTURES_SETUP report_tools TIMEOUT 1800)

add_test(NAME reports COMMAND python3 -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(reports PROPERTIES FIXTURES_REQUIRED report_tools TIMEOUT 1800
  ENVIRONMENT "OPSIEVE_BUILD=${PROJECT_BINARY_DIR};OPSIEVE_REPORT_TOOLS=${tools}"
  ENVIRONMENT_MODIFICATION PYTHONPATH=path_list_append:${tools}/python)
