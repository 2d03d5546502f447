#include "file_kinds.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "authoring/io/paths.hpp"
#include "authoring/io/text.hpp"

namespace lissom::cli {
namespace {

std::filesystem::path native_path(const std::string& path) { return std::u8string(path.begin(), path.end()); }

std::filesystem::file_time_type time_of(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::last_write_time(native_path(path), ignored);
}

}  // namespace

FileKind kind_of(std::string_view path) {
  using enum FileKind;
  constexpr std::pair<std::string_view, FileKind> endings[] = {
      {"/", folder},        {".json", graph},    {".jsonc", graph},   {".lissom", pack},
      {".bin", side_file},  {".png", side_file}, {".jpg", side_file}, {".jpeg", side_file},
      {".webp", side_file}, {".ktx2", side_file}};
  if (path.find('\0') != std::string_view::npos) return other;
  if (is_model_path(path)) return model;
  const std::string name = lower_case(path);
  for (const auto& [ending, kind] : endings) {
    if (name.ends_with(ending)) return kind;
  }
  return other;
}

std::string stamp_of(const std::string& path) {
  std::error_code no_size;
  const auto size = std::filesystem::file_size(native_path(path), no_size);
  if (no_size) return "";
  return fmt::format("{}-{}", size, static_cast<std::int64_t>(time_of(path).time_since_epoch().count()));
}

std::string models_in(const std::string& folder) {
  std::string lines;
  if (const Result<std::vector<std::string>> paths = list_model_files("", folder)) {
    for (const std::string& path : *paths) lines.append(file_name_of(path)) += '\n';
  }
  return lines;
}

bool is_beside(const std::string& path, const std::string& graph) {
  const std::string below = path_below(folder_of(graph), path);
  return below.size() > 1 && below.find("/.") == std::string::npos;
}

std::vector<std::string> graphs_of(const std::string& model, const GraphFileOptions& options) {
  const std::string folder(folder_of(model));
  const Result<std::vector<std::string>> names = files_in(folder.empty() ? "." : folder);
  if (!names) return {};
  std::vector<std::string> graphs;
  for (const std::string& name : *names) {
    if (kind_of(name) != FileKind::graph) continue;
    const Result<std::string> named = model_path_of(folder + name, options);
    if (named && same_file(*named, model)) graphs.push_back(folder + name);
  }
  std::ranges::stable_sort(graphs, std::greater(), time_of);
  return graphs;
}

void make_folders_for(const std::string& path) {
  std::error_code ignored;
  std::filesystem::create_directories(native_path(path).parent_path(), ignored);
}

}  // namespace lissom::cli
