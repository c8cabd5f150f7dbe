# Says at once if the compiler will not do. The inner loops need the vector types of GCC and Clang.

set(least_version_GNU 11)
set(least_version_Clang 16)
set(least_version_AppleClang 16)
set(least_version ${least_version_${CMAKE_CXX_COMPILER_ID}})
if(MSVC OR (least_version AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS least_version))
  message(FATAL_ERROR
    "killick needs GCC 11, Clang 16 or Xcode 16, or a later one, and this is "
    "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}. Install a wheel, or build with Zig's "
    "Clang, which comes from PyPI: see docs/reference/platforms.md.")
endif()
