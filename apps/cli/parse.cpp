#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <cmath>

#include "base/names.hpp"
#include "command.hpp"

namespace lissom::cli {
namespace {

bool is_positional(const Option& option) { return !option.names.starts_with('-'); }

std::string last_name(const Option& option) {
  return std::string(option.names.substr(option.names.rfind(',') + 1));
}

/// Empty if the value will do.
std::string objection(const Option& option, const std::string& value) {
  Error wanted(ErrorCode::bad_argument, Quoted{value}, " is not ");
  if (option.takes == Takes::text) {
    if (value.empty()) return "it is empty";
    if (option.choices.empty() || std::ranges::count(option.choices, value) > 0) return "";
    return std::string(wanted.add("one of ", CLI::detail::join(option.choices, ", ")).message());
  }
  char* end = nullptr;
  const double number = std::strtod(value.c_str(), &end);
  const bool whole = option.takes == Takes::whole_number;
  if (!value.empty() && *end == '\0' && number >= option.least && number <= option.most &&
      (!whole || number == std::floor(number)))
    return "";
  wanted.add(whole ? "a whole number" : "a number");
  if (option.least > -DBL_MAX) wanted.add(" from ", option.least);
  if (option.most < DBL_MAX) wanted.add(" up to ", option.most);
  return std::string(wanted.message());
}

void declare(CLI::App& app, const Option& option) {
  const std::string names(option.names), help(option.help);
  if (option.takes == Takes::nothing) {
    app.add_flag(names)->description(help)->disable_flag_override();
  } else {
    app.add_option(names)
        ->description(help + (option.fallback.empty() ? "" : " [" + std::string(option.fallback) + "]"))
        ->type_name(std::string(option.value_name))
        ->required(option.required || is_positional(option))
        ->check([&option](const std::string& value) { return objection(option, value); });
  }
  if (!option.excludes.empty()) app.get_option(last_name(option))->excludes(std::string(option.excludes));
}

std::string indented(std::string_view lines) {
  std::string text = "  ";
  for (const char letter : lines) text += letter == '\n' ? "\n  " : std::string(1, letter);
  return text;
}

/// Words that nothing took, with the nearest command or option.
std::string describe_extra(const std::string& word, std::span<const Command> commands,
                           const Command* command) {
  if (command != nullptr && !word.starts_with('-'))
    return std::string(Error(ErrorCode::none, "one argument too many: ", Quoted{word}).message());
  const std::string name = word.substr(0, word.find('='));
  std::vector<std::string> valid;
  if (command == nullptr) {
    for (const Command& known : commands) valid.emplace_back(known.name);
  } else {
    for (const Option& option : command->options) {
      if (!is_positional(option)) valid.push_back(last_name(option));
    }
  }
  valid.emplace_back("--help");
  Suggestion nearest(name);
  for (const std::string& candidate : valid) nearest.consider(candidate);
  return std::string(nearest.not_found(command == nullptr ? "command" : "option").message());
}

Arguments collect(const CLI::App& app, const Command& command) {
  std::vector<Arguments::Value> values;
  for (const Option& option : command.options) {
    const auto& given = app.get_option(last_name(option))->results();
    values.push_back(
        {last_name(option), given.empty() ? std::string(option.fallback) : given.back(), !given.empty()});
  }
  return Arguments(std::move(values));
}

}  // namespace

const Arguments::Value& Arguments::find(std::string_view name) const {
  static const Value absent;
  const auto found = std::ranges::find(values_, name, &Value::name);
  return found != values_.end() ? *found : absent;
}

double Arguments::number(std::string_view name) const { return std::strtod(text(name).c_str(), nullptr); }

Invocation parse(std::span<const Command> commands, int argc, const char* const* argv) {
  CLI::App app("Animates characters: imports glTF, VRM, FBX and BVH, and runs animation graphs.", "lissom");
  app.allow_extras()->require_subcommand(0, 1);
  app.set_version_flag("--version", "lissom " LISSOM_VERSION);
  app.footer(
      "Start with:\n  lissom info hero.glb\n  lissom new hero.glb -o hero.json\n  lissom run hero.json\n\n"
      "`lissom COMMAND --help` tells more. Exit status: 0 done, 1 bad input, 2 bad usage.");
  for (const Command& command : commands) {
    CLI::App& sub = *app.add_subcommand(std::string(command.name), std::string(command.summary));
    sub.footer("Examples:\n" + indented(command.examples));
    for (const Option& option : command.options) declare(sub, option);
  }

  std::string complaint;
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return {};
  } catch (const CLI::ParseError& failure) {
    complaint = failure.what();
  }
  const std::vector<CLI::App*> chosen = app.get_subcommands();
  const Command* command =
      chosen.empty() ? nullptr : &*std::ranges::find(commands, chosen[0]->get_name(), &Command::name);
  std::vector<std::string> extras = app.remaining(true);
  std::erase(extras, "--");
  if (!extras.empty()) complaint = describe_extra(extras[0], commands, command);
  if (complaint.empty() && command != nullptr) return {command, collect(*chosen[0], *command)};
  if (complaint.empty()) {
    std::cerr << app.help();
  } else {
    std::cerr << "lissom: " << complaint << "\nSee `lissom "
              << (command != nullptr ? chosen[0]->get_name() + " " : "") << "--help`.\n";
  }
  return {.status = bad_usage};
}

}  // namespace lissom::cli
