// Hides the macros of windows.h, Xlib and Qt that collide with our names, until pop_macros.hpp restores them.
// Every public C++ header includes this first, because libstdc++ undefines `min` and `max`. There is no
// include guard: the pairs nest.
#pragma push_macro("min")
#undef min
#pragma push_macro("max")
#undef max
#pragma push_macro("Status")
#undef Status
#pragma push_macro("slots")
#undef slots
#pragma push_macro("emit")
#undef emit
