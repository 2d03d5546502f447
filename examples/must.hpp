#pragma once
// Failures in lissom are values. An example just prints the message and stops; a game would carry on.
#include <cstdio>
#include <cstdlib>
#include <string>

#include "lissom/result.hpp"

inline void must(const lissom::Status& status) {
  if (status) return;
  std::fprintf(stderr, "%s\n", std::string(status.error().message()).c_str());
  std::exit(1);
}

template <class T>
T must(lissom::Result<T> result) {
  if (!result) must(lissom::Status(result.error()));
  return *std::move(result);
}
