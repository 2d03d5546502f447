// The runtime says where a fault is by its line alone. So a draft is compiled as if each value had a line to
// itself, and a message's line then says which value it is about.
#include "authoring/editor/draft.hpp"

#include <algorithm>
#include <charconv>
#include <map>

#include "authoring/compile/loading.hpp"
#include "authoring/json/writer.hpp"

namespace lissom::editor {
namespace {

class ProblemList final : public LoadObserver {
 public:
  Document take_document(const std::string& path, Document document) override {
    NumberedFile& file = files_[path] = {std::move(document)};
    number(file, file.document.root(), 0, 0);
    std::uint32_t count = 0;
    return Document::copy(file.document.root(), "", [&](Json) { return ++count; });
  }

  void note_missing(const std::string& path, const Error& cause) override {
    missing_.emplace(path, cause.message());
  }

  static void report(void* list, Severity severity, std::string_view message) {
    static_cast<ProblemList*>(list)->add(severity, message);
  }

  std::vector<Problem> problems;
  std::vector<std::string> files_read;

 private:
  struct Value {
    Json json;
    std::size_t parent = 0, index = 0;
  };
  struct NumberedFile {
    Document document;
    std::vector<Value> values;  ///< In the order of the text.
  };

  static void number(NumberedFile& file, Json json, std::size_t parent, std::size_t index) {
    const std::size_t own = file.values.size();
    file.values.push_back({json, parent, index});
    for (std::size_t i = 0; i < json.size(); ++i) number(file, json.at(i), own, i);
  }

  /// Takes "FILE:LINE: " or "FILE: " off the message, if it starts so.
  static bool take_place(std::string_view& message, const std::string& file, Problem& problem) {
    if (!message.starts_with(file + ':')) return false;
    const char *first = message.data() + file.size() + 1, *end = message.data() + message.size();
    std::uint32_t line = 0;
    const char* after = std::from_chars(first, end, line).ptr;
    const std::string_view rest(after, end), joint = after == first ? " " : ": ";
    if (!rest.starts_with(joint)) return false;
    message = rest.substr(joint.size());
    problem.file = file;
    problem.line = line;
    return true;
  }

  /// Turns the line that the problem was reported at into its true line and its path.
  static Json locate(const NumberedFile& file, Problem& problem) {
    if (problem.line == 0 || problem.line > file.values.size()) return {};
    const Json found = file.values[problem.line - 1].json;
    for (std::size_t at = problem.line - 1; at != 0; at = file.values[at].parent) {
      const Value& value = file.values[at];
      if (file.values[value.parent].json.is(JsonKind::object)) {
        problem.path.emplace_back(std::string(value.json.key()));
      } else {
        problem.path.emplace_back(value.index);
      }
    }
    std::ranges::reverse(problem.path);
    problem.line = found.line();
    return found;
  }

  /// Drops what the path says already, and adds to the path what only the message says.
  static void refine(std::string_view& message, Json at, Problem& problem) {
    const std::string* owner = problem.path.size() > 1 ? std::get_if<std::string>(&problem.path[1]) : nullptr;
    for (const std::string_view kind : {"node ", "clip "}) {
      const Error prefix(ErrorCode::none, kind, Quoted{owner != nullptr ? *owner : std::string_view()}, ": ");
      if (message.starts_with(prefix.message())) message.remove_prefix(prefix.message().size());
    }
    constexpr std::string_view before = "the key \"", after = "\" is missing";
    if (message.starts_with(before) && message.ends_with(after) && at.is(JsonKind::object))
      problem.path.emplace_back(
          std::string(message.substr(before.size(), message.size() - before.size() - after.size())));
    for (const Json state : at.key() == "states" ? at : Json()) {
      for (const std::string_view kind : {"state ", "conduit "}) {
        if (!message.starts_with(Error(ErrorCode::none, kind, Quoted{state.key()}).message())) continue;
        problem.path.emplace_back(std::string(state.key()));
        problem.line = state.line();
        return;
      }
    }
  }

  void add(Severity severity, std::string_view message) {
    Problem& problem = problems.emplace_back(Problem{severity});
    for (const auto& [path, cause] : missing_) {
      const std::size_t at = message.find(cause);
      if (at == 0 || (at != std::string_view::npos && message[at - 1] == ' ')) problem.missing = path;
    }
    for (const auto& [path, file] : files_) {
      if (!take_place(message, path, problem)) continue;
      refine(message, locate(file, problem), problem);
      break;
    }
    for (const std::string& path : files_read) {
      if (problem.file.empty() && problem.missing.empty()) take_place(message, path, problem);
    }
    problem.message = message;
    for (const std::string_view words : {"\" is unused", "\" is unreachable"}) {
      problem.is_loose_end |= severity == Severity::warning && !message.starts_with('"') &&
                              message.find(words) != std::string_view::npos;
    }
  }

  std::map<std::string, NumberedFile> files_;
  std::map<std::string, std::string> missing_;  ///< Each with its message.
};

}  // namespace

Draft open_draft(std::string_view json, const std::string& path, const GraphFileOptions& options) {
  ProblemList list;
  list.files_read = {path};
  GraphFileOptions listening = options;
  listening.graph.reporter = {ProblemList::report, &list};
  listening.files = &list.files_read;
  const Result<Graph> graph = Loading::run(path, listening, [&](Loading& loading) {
    loading.observer = &list;
    return parse_graph(loading, json, path);
  });
  if (options.files != nullptr)
    options.files->insert(options.files->end(), list.files_read.begin() + 1, list.files_read.end());
  return {graph ? *graph : Graph(), std::move(list.problems)};
}

std::string to_json(std::span<const Problem> problems) {
  constexpr const char* severities[] = {"note", "warning", "error"};
  JsonWriter out;
  out.array();
  for (const Problem& problem : problems) {
    out.object().member("severity", severities[static_cast<int>(problem.severity)]);
    out.member("message", problem.message);
    if (!problem.file.empty()) out.member("file", problem.file);
    if (problem.line > 0) out.member("line", problem.line);
    if (!problem.missing.empty()) out.member("missing", problem.missing);
    if (problem.is_loose_end) out.member("isLooseEnd", true);
    out.key("path").array();
    for (const auto& step : problem.path) std::visit([&](const auto& value) { out.value(value); }, step);
    out.end().end();
  }
  return out.end().text();
}

}  // namespace lissom::editor
