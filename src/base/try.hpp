#pragma once
#include "lissom/result.hpp"

/// Returns the error of a Status or Result from the enclosing function.
#define LISSOM_TRY(expression)                                                                     \
  do {                                                                                             \
    if (const auto& lissom_outcome = (expression); !lissom_outcome) return lissom_outcome.error(); \
  } while (false)

/// Declares `name` as the value of a Result, or returns its error from the enclosing function.
// NOLINTBEGIN(bugprone-macro-parentheses): `name` is a declarator
#define LISSOM_LET(name, expression)                \
  auto name##_result = (expression);                \
  if (!name##_result) return name##_result.error(); \
  auto& name = *name##_result
// NOLINTEND(bugprone-macro-parentheses)
