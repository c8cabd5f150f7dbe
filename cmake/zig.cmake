# A toolchain file for Zig's Clang and libc++, which build for any system from any other.
#
# KILLICK_TARGET is a target as Zig writes it, such as x86_64-windows-gnu, aarch64-macos.11.0 or
# x86_64-linux-gnu.2.28. Zig is found in the package ziglang, which the Python that builds must have.

list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES KILLICK_TARGET KILLICK_ZIG)
if(NOT KILLICK_TARGET MATCHES "^([a-z0-9_]+)-(linux|windows|macos)")
  message(FATAL_ERROR "Set KILLICK_TARGET to a target such as x86_64-windows-gnu.")
endif()
set(system_linux Linux)
set(system_windows Windows)
set(system_macos Darwin)
set(system ${system_${CMAKE_MATCH_2}})
set(processor ${CMAKE_MATCH_1})
string(REPLACE AMD64 x86_64 host_processor "${CMAKE_HOST_SYSTEM_PROCESSOR}")
if(NOT system STREQUAL CMAKE_HOST_SYSTEM_NAME OR NOT processor STREQUAL host_processor)
  set(CMAKE_SYSTEM_NAME ${system})
  set(CMAKE_SYSTEM_PROCESSOR ${processor})
endif()

if(NOT KILLICK_ZIG)
  find_program(Python_EXECUTABLE python REQUIRED)
  execute_process(COMMAND ${Python_EXECUTABLE} -c "import ziglang; print(ziglang.__path__[0], end='')"
    OUTPUT_VARIABLE zig_folder COMMAND_ERROR_IS_FATAL ANY)
  find_program(KILLICK_ZIG zig PATHS ${zig_folder} NO_DEFAULT_PATH REQUIRED)
endif()

set(CMAKE_C_COMPILER ${KILLICK_ZIG} cc -target ${KILLICK_TARGET})
set(CMAKE_CXX_COMPILER ${KILLICK_ZIG} c++ -target ${KILLICK_TARGET})
# Zig would add debugging information, and without optimisation a sanitizer.
set(CMAKE_CXX_FLAGS_INIT "-g0 -fno-sanitize=undefined")
set(CMAKE_LINK_DEPENDS_USE_LINKER OFF)
# To link a trial program, Zig would build a second libc++.
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
set(CMAKE_AR ${KILLICK_ZIG} CACHE FILEPATH "")
set(CMAKE_INSTALL_NAME_TOOL ${CMAKE_COMMAND} CACHE FILEPATH "Never used, but CMake asks for one.")
set(CMAKE_USER_MAKE_RULES_OVERRIDE ${CMAKE_CURRENT_LIST_DIR}/zig_rules.cmake)
