// Restores the macros that push_macros.hpp hid. Every public C++ header includes this last.
#pragma pop_macro("min")
#pragma pop_macro("max")
#pragma pop_macro("Status")
#pragma pop_macro("slots")
#pragma pop_macro("emit")
