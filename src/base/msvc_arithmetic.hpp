#pragma once
// The build puts this before every source that MSVC compiles. Before Visual Studio 2022 it fuses multiplies
// and adds by default, and since then it does if the host's flags have /fp:contract.
#if defined(_MSC_VER) && !defined(__clang__)
#pragma fp_contract(off)
#endif
