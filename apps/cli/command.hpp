#pragma once
// Commands are plain data, so that only parse.cpp needs CLI11.
#include <cfloat>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lissom/result.hpp"

namespace lissom::cli {

enum ExitStatus : int { done = 0, bad_input = 1, bad_usage = 2 };

enum class Takes : std::uint8_t { nothing, text, number, whole_number };

struct Option {
  /// "--fps", "-o,--output", or "FILE" for a positional, which is always required. Arguments knows an option
  /// by its last name.
  std::string_view names;
  std::string_view help;
  Takes takes = Takes::nothing;
  std::string_view value_name;  ///< For the help: "SECONDS".
  std::string_view fallback;
  double least = -DBL_MAX, most = DBL_MAX;
  std::vector<std::string> choices;
  bool required = false;
  std::string_view excludes;  ///< An option listed before this one.
};

/// What the user gave, already checked against the options.
class Arguments {
 public:
  struct Value {
    std::string name, text;
    bool given = false;
  };
  Arguments() = default;
  explicit Arguments(std::vector<Value> values) : values_(std::move(values)) {}

  bool has(std::string_view name) const { return find(name).given; }
  /// The option's fallback if it was not given; empty or 0 if it has none.
  const std::string& text(std::string_view name) const { return find(name).text; }
  double number(std::string_view name) const;

 private:
  const Value& find(std::string_view name) const;

  std::vector<Value> values_;
};

struct Command {
  std::string_view name, summary;
  std::string_view examples;  ///< One to a line.
  std::vector<Option> options;
  /// A failure is printed, unless its message is empty, and gives exit status 1.
  Status (*run)(const Arguments&) = nullptr;
};

struct Invocation {
  const Command* command = nullptr;  ///< None if help was printed or the usage was bad.
  Arguments arguments;
  ExitStatus status = done;
};

Invocation parse(std::span<const Command> commands, int argc, const char* const* argv);

Command info_command();
Command pose_command();
Command schema_command();
Command new_command();
Command check_command();
Command run_command();
Command bake_command();
Command pack_command();
Command bench_command();
Command view_command();

}  // namespace lissom::cli
