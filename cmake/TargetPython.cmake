# For a build for another system, whose Python cannot run here. KILLICK_TARGET_PYTHON is a folder
# in which its Python 3.12 is installed, and the module is built for the stable ABI.

find_package(Python REQUIRED COMPONENTS Interpreter)
find_path(KILLICK_TARGET_PYTHON_HEADERS Python.h REQUIRED NO_DEFAULT_PATH
  PATHS ${KILLICK_TARGET_PYTHON}/include PATH_SUFFIXES python3.12)
set(Python_VERSION 3.12)
set(Python_INCLUDE_DIRS ${KILLICK_TARGET_PYTHON_HEADERS})
foreach(name Python::Module Python::SABIModule)
  add_library(${name} INTERFACE IMPORTED)
  target_include_directories(${name} INTERFACE ${Python_INCLUDE_DIRS})
  if(WIN32)
    target_link_libraries(${name} INTERFACE ${KILLICK_TARGET_PYTHON}/libs/python3.lib)
  endif()
endforeach()
if(WIN32)
  set(SKBUILD_SOSABI "")
else()
  set(SKBUILD_SOSABI abi3)
endif()
