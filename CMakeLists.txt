cmake_minimum_required(VERSION 3.24)
project(killick VERSION 0.1.0 LANGUAGES CXX)

option(KILLICK_PYTHON "Build the Python extension" OFF)
option(KILLICK_TESTS "Build the C++ tests" OFF)
option(KILLICK_STRICT "Turn on warnings, as errors" OFF)
set(KILLICK_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined or thread")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(GNUInstallDirs)
include(cmake/Compiler.cmake)
include(cmake/Dependencies.cmake)

if(KILLICK_STRICT)
  # GCC 12 reports impossible overlaps inside std::string, and more with precompiled headers.
  add_compile_options(-Wall -Wextra -Werror $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
  set(CMAKE_DISABLE_PRECOMPILE_HEADERS ON)
endif()
if(KILLICK_SANITIZE)
  add_compile_options(-fsanitize=${KILLICK_SANITIZE} -fno-sanitize-recover=all -g1)
  add_link_options(-fsanitize=${KILLICK_SANITIZE})
  add_compile_definitions(_GLIBCXX_ASSERTIONS KILLICK_SANITIZED)
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
list(FILTER sources EXCLUDE REGEX "kernels/loops.cpp$")
add_library(killick ${sources})
add_library(killick::killick ALIAS killick)
target_compile_features(killick PUBLIC cxx_std_20)
target_include_directories(killick
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
         $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
  PRIVATE src)
target_include_directories(killick SYSTEM PRIVATE ${KILLICK_EIGEN_DIR} ${KILLICK_JSON_DIR})
target_link_libraries(killick PUBLIC Threads::Threads)
target_compile_definitions(killick PRIVATE KILLICK_VERSION="${PROJECT_VERSION}")

# Most files spend more time in the standard headers than in their own code.
set(KILLICK_COMMON_HEADERS <algorithm> <cmath> <filesystem> <functional> <map> <numeric> <optional>
  <set> <span> <string> <vector>)
target_precompile_headers(killick PRIVATE ${KILLICK_COMMON_HEADERS})

# Under the sanitizers, optimising these takes far longer than their tests run.
if(KILLICK_SANITIZE)
  set(briefly_run ${sources})
  list(FILTER briefly_run INCLUDE REGEX "/src/(effects|interop|model|text)/")
  set_source_files_properties(${briefly_run} PROPERTIES COMPILE_OPTIONS -O0
    SKIP_PRECOMPILE_HEADERS ON)
  # Eigen's blocked LU takes the address of an empty block's first entry, which it never reads.
  set_source_files_properties(src/kernels/factorisations.cpp PROPERTIES
    COMPILE_OPTIONS -fno-sanitize=null SKIP_PRECOMPILE_HEADERS ON)
endif()

include(cmake/Kernels.cmake)

if(KILLICK_PYTHON)
  file(GLOB bindings CONFIGURE_DEPENDS bindings/*.cpp)
  nanobind_add_module(_core STABLE_ABI NOMINSIZE NB_SUPPRESS_WARNINGS ${bindings})
  target_compile_definitions(_core PRIVATE KILLICK_VERSION="${PROJECT_VERSION}")
  target_precompile_headers(_core PRIVATE ${KILLICK_COMMON_HEADERS})
  target_link_libraries(_core PRIVATE killick)
  # nanobind 3.1 counts on Python.h for this header, which the stable ABI leaves out.
  if(TARGET nanobind-static-abi3)
    target_compile_options(nanobind-static-abi3 PRIVATE -include stdio.h)
  endif()
  # Zig's linker takes no list of the symbols that Python will provide.
  if(APPLE AND KILLICK_ZIG)
    set_property(TARGET _core PROPERTY LINK_OPTIONS -Wl,-undefined,dynamic_lookup)
  endif()
  install(TARGETS _core LIBRARY DESTINATION killick COMPONENT python EXCLUDE_FROM_ALL)
  # The types come from importing the module, which only its own Python can do.
  if(NOT CMAKE_CROSSCOMPILING AND NOT KILLICK_TARGET_PYTHON)
    nanobind_add_stub(stub MODULE _core OUTPUT _core.pyi PYTHON_PATH $<TARGET_FILE_DIR:_core>
      PATTERN_FILE ${PROJECT_SOURCE_DIR}/bindings/stub_patterns.txt DEPENDS _core)
    install(FILES ${PROJECT_BINARY_DIR}/_core.pyi DESTINATION killick COMPONENT python
      EXCLUDE_FROM_ALL)
  endif()
endif()

include(cmake/Install.cmake)

if(KILLICK_TESTS)
  enable_testing()
  add_subdirectory(tests/cpp)
endif()
