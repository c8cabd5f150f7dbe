# The inner loops, built once for each instruction set that the target may have.

include(CheckCXXSourceCompiles)

function(add_kernel_level name table)
  add_library(killick_${name} OBJECT src/kernels/loops.cpp)
  target_include_directories(killick_${name} PRIVATE src)
  target_compile_definitions(killick_${name} PRIVATE
    KILLICK_LEVEL_NAME="${name}" KILLICK_LEVEL_NAMESPACE=${name} KILLICK_LEVEL_TABLE=${table})
  target_compile_options(killick_${name} PRIVATE -ffp-contract=fast ${ARGN})
  target_sources(killick PRIVATE $<TARGET_OBJECTS:killick_${name}>)
endfunction()

# The compiler is asked, since the machine that builds may have another processor than the target.
function(check_target_defines macro result)
  set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
  check_cxx_source_compiles("#ifndef ${macro}\n#error\n#endif\n" ${result})
endfunction()

check_target_defines(__x86_64__ KILLICK_FOR_X86)
check_target_defines(__aarch64__ KILLICK_FOR_ARM)

add_kernel_level(portable kPortable)
if(KILLICK_FOR_X86)
  add_kernel_level(avx2 kAvx2 -mavx2 -mfma)
  add_kernel_level(avx512 kAvx512 -mavx2 -mfma -mavx512f)
  target_compile_definitions(killick PRIVATE KILLICK_X86_LEVELS)
elseif(KILLICK_FOR_ARM)
  add_kernel_level(neon kNeon -DKILLICK_NEON)
  target_compile_definitions(killick PRIVATE KILLICK_ARM_LEVELS)
endif()
