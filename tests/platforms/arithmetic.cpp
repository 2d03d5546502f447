// Prints what check_arithmetic says. scripts/checks/arithmetic.sh links it with code that was compiled
// wrongly.
#include <cstdio>

#include "lissom/simd.hpp"

int main() {
  const lissom::Status status = lissom::check_arithmetic();
  std::puts(status ? "exact" : status.error().message().data());
}
