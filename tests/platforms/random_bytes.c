// Stands in for bcryptprimitives.dll, which packages written in Rust need and Wine 8 lacks.
#include <windows.h>

BOOLEAN WINAPI SystemFunction036(void* bytes, ULONG size);  // Its public name is RtlGenRandom.

__declspec(dllexport) BOOL WINAPI ProcessPrng(BYTE* bytes, SIZE_T size) {
  return SystemFunction036(bytes, (ULONG)size);
}
