# Eigen and nlohmann-json are headers that only the library's sources include. They come from the
# Python environment when it has them (cmeel-eigen, nlohmann-json), and from the system otherwise.

find_package(Threads REQUIRED)
if(KILLICK_PYTHON AND KILLICK_TARGET_PYTHON)
  include(${CMAKE_CURRENT_LIST_DIR}/TargetPython.cmake)
elseif(KILLICK_PYTHON)
  find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module
    OPTIONAL_COMPONENTS Development.SABIModule)
else()
  find_package(Python QUIET COMPONENTS Interpreter)
endif()

set(python_paths "")
if(Python_Interpreter_FOUND)
  execute_process(
    COMMAND ${Python_EXECUTABLE} -c "import sys; print(*filter(None, sys.path), sep=';', end='')"
    OUTPUT_VARIABLE python_paths)
endif()

find_path(KILLICK_EIGEN_DIR Eigen/Core REQUIRED
  HINTS ${python_paths} PATH_SUFFIXES cmeel.prefix/include/eigen3 eigen3)
find_path(KILLICK_JSON_DIR nlohmann/json.hpp REQUIRED
  HINTS ${python_paths} PATH_SUFFIXES nlohmann_json/include)
if(KILLICK_PYTHON)
  list(TRANSFORM python_paths APPEND /nanobind/cmake OUTPUT_VARIABLE nanobind_paths)
  find_package(nanobind CONFIG REQUIRED HINTS ${nanobind_paths})
endif()
