// The authoring library is compiled with WebAssembly's exceptions for its destructors alone: they run as
// host_fail's JavaScript exception passes, so a load that runs out of memory frees what it took. No C++
// exception is ever thrown (see system.cpp), so what its `catch` clauses link to is never reached.
#include <cstdint>

extern "C" {

std::uintptr_t __wasm_lpad_context[3];

int _Unwind_CallPersonality(void* /*exception*/) { __builtin_trap(); }
void* __cxa_begin_catch(void* /*exception*/) { __builtin_trap(); }
void __cxa_end_catch() { __builtin_trap(); }

}  // extern "C"
