#pragma once
#include <algorithm>
#include <vector>

#include "lissom/graph.hpp"
#include "lissom/lissom.h"
#include "support/support.hpp"

namespace lissom::test {

/// A small graph of the demo character with one of everything that the API names.
const std::vector<std::byte>& game_pack();

/// The same graph through both APIs, so that C++ can say what C should give.
class CApi : public ::testing::Test {
 protected:
  CApi();
  ~CApi() override { lissom_context_destroy(context); }

  /// Calls a function of the C API with the context, and ends the test if it fails.
  template <class... Parameters, class... Arguments>
  void call(lissom_status (*function)(lissom_context*, Parameters...), Arguments... arguments) const {
    if (function(context, arguments...) != LISSOM_OK)
      fail(Error(ErrorCode::bad_argument, lissom_error_message(context)));
  }
  /// The same for one whose last parameter is its result.
  template <class Out, class Function, class... Arguments>
  Out get(Function function, Arguments... arguments) const {
    Out out{};
    call(function, arguments..., &out);
    return out;
  }
  ::testing::AssertionResult refused(lissom_status status, std::string_view message_part) const;

  lissom_character make_character(const lissom_character_options& options = {}) const;
  std::uint64_t hash_of(lissom_character character) const;

  static constexpr float dt = 1.0F / 60;
  Graph cpp_graph;
  lissom_context* context = nullptr;
  lissom_graph graph{};
  std::uint32_t speed = 0;
};

/// Whether a C value and a C++ one have the same bits.
template <class A, class B>
bool same_bits(const A& a, const B& b) {
  return std::ranges::equal(std::as_bytes(std::span(&a, 1)), std::as_bytes(std::span(&b, 1)));
}

}  // namespace lissom::test
