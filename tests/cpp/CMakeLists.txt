# The system's GoogleTest suits only the system's compiler.
set(KILLICK_GTEST_SOURCE "" CACHE PATH "A folder of GoogleTest's source, to build it from")
if(KILLICK_GTEST_SOURCE)
  add_library(gtest STATIC ${KILLICK_GTEST_SOURCE}/src/gtest-all.cc
    ${KILLICK_GTEST_SOURCE}/src/gtest_main.cc)
  target_include_directories(gtest SYSTEM PUBLIC ${KILLICK_GTEST_SOURCE}/include
    PRIVATE ${KILLICK_GTEST_SOURCE})
  target_compile_options(gtest PRIVATE -O0 -w)
  add_library(GTest::gtest_main ALIAS gtest)
else()
  find_package(GTest REQUIRED)
endif()
include(GoogleTest)

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *.cpp)
add_executable(killick_tests ${test_sources})
target_include_directories(killick_tests PRIVATE . ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(killick_tests PRIVATE killick GTest::gtest_main)
# Test code is slow to optimise and does none of the heavy work.
target_compile_options(killick_tests PRIVATE -O0)
# So that the fuzz target is compiled and linted with the rest.
add_library(killick_fuzz OBJECT ../fuzz/parsers.cpp)
target_link_libraries(killick_fuzz PRIVATE killick)
gtest_discover_tests(killick_tests DISCOVERY_MODE PRE_TEST)
target_precompile_headers(killick_tests PRIVATE ${KILLICK_COMMON_HEADERS} <gtest/gtest.h>)
