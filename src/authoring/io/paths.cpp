#include "authoring/io/paths.hpp"

#include <algorithm>
#include <charconv>

#include "authoring/io/links.hpp"
#include "authoring/io/text.hpp"
#include "base/pattern.hpp"
#include "base/try.hpp"

namespace lissom {
namespace {

#ifdef _WIN32
constexpr std::string_view separators = "/\\";
#else
constexpr std::string_view separators = "/";
#endif

std::string with_slashes(std::string_view path) {
  std::string result(path);
  std::replace(result.begin(), result.end(), '\\', '/');
  return result;
}

bool is_absolute(std::string_view path) { return path.starts_with('/') || path.find(":/") == 1; }

/// Without ".", doubled slashes, or a ".." that a name before it cancels.
std::string tidied(std::string_view path) {
  std::vector<std::string_view> parts;
  for (std::size_t at = 0; at <= path.size();) {
    const std::string_view part = path.substr(at, path.find('/', at) - at);
    at += part.size() + 1;
    if (part == ".." && !parts.empty() && parts.back() != "..") {
      parts.pop_back();
    } else if (!part.empty() && part != ".") {
      parts.push_back(part);
    }
  }
  std::string result(path.substr(0, std::min<std::size_t>(2, path.find_first_not_of('/'))));
  for (const std::string_view part : parts) result.append(part) += '/';
  if (!parts.empty()) result.pop_back();
  return result;
}

bool leaves_folder(const std::string& from, std::string_view reference, bool on_disk) {
  if (on_disk) return path_below(folder_of(from), resolve_path(from, reference)).empty();
  const std::string written = tidied(with_slashes(reference));
  return is_absolute(written) || written == ".." || written.starts_with("../") ||
         reader_leaves_folder(std::string(folder_of(from)), resolve_path(from, reference));
}

Result<LoadedFile> read_as_written(const std::string& from, std::string_view reference, Reach reach,
                                   const FileReader& read) {
  if (reference.empty() || reference.find('\0') != std::string_view::npos)
    return Error(ErrorCode::bad_input, Quoted{reference}, " is not a file name");
  if (const std::size_t scheme = reference.find("://"); scheme > 1 && scheme != std::string_view::npos)
    return Error(ErrorCode::unsupported, Quoted{reference},
                 " is a URL; save it beside this file and name that");
  std::string path = resolve_path(from, reference);
  if (reach == Reach::own_folder && leaves_folder(from, reference, !read)) {
    return Error(ErrorCode::bad_input, Quoted{reference},
                 " is outside the model's folder; move it there, or allow it with --allow-outside-files");
  }
  // Opening a pipe or a device could wait for ever.
  if (!read && is_special_file(path)) return Error(ErrorCode::io, path, ": is not a plain file");
  LISSOM_LET(bytes, read ? read(path) : read_file(path));
  return LoadedFile{std::move(path), std::move(bytes)};
}

std::string as_folder(const std::string& path) {
  return path.empty() ? "./" : path.ends_with('/') ? path : path + '/';
}

Result<std::vector<std::string>> names_in(const std::string& folder, const FileReader& read) {
  if (!read) return files_in(folder);
  const Result<Bytes> listing = read(folder);
  if (!listing) return Error(ErrorCode::not_found, folder, ": no such folder, or the host does not list it");
  std::vector<std::string> names;
  for (std::string_view lines = as_text(*listing); !lines.empty();) {
    names.emplace_back(lines.substr(0, lines.find('\n')));
    lines.remove_prefix(std::min(lines.size(), names.back().size() + 1));
  }
  std::sort(names.begin(), names.end());
  return names;
}

}  // namespace

std::string_view folder_of(std::string_view path) {
  return path.substr(0, path.find_last_of(separators) + 1);
}

std::string_view file_name_of(std::string_view path) { return path.substr(folder_of(path).size()); }

std::string_view stem_of(std::string_view path) {
  const std::string_view name = file_name_of(path);
  const std::size_t dot = name.rfind('.');
  return dot == 0 ? name : name.substr(0, dot);
}

std::string decode_percent_escapes(std::string_view text) {
  std::string result;
  for (std::size_t at = 0; at < text.size(); ++at) {
    unsigned char byte = 0;
    const char* digits = text.data() + at + 1;
    const bool escape = text[at] == '%' && at + 2 < text.size() &&
                        std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    result += escape ? static_cast<char>(byte) : text[at];
    if (escape) at += 2;
  }
  return result;
}

std::string resolve_path(std::string_view from, std::string_view reference) {
  std::string path = tidied(with_slashes(reference));
  // A ".." is not cancelled against the folder, which may be a link.
  return is_absolute(path) ? path : std::string(folder_of(from)) + path;
}

bool is_model_path(std::string_view path) {
  constexpr std::string_view endings[] = {".glb", ".gltf", ".vrm", ".vrma", ".fbx", ".bvh"};
  const std::string name = lower_case(path);
  return std::ranges::any_of(endings, [&](std::string_view ending) { return name.ends_with(ending); });
}

std::string path_below(std::string_view folder, const std::string& path) {
  std::string top = real_path(std::string(folder));
  if (!top.ends_with('/')) top += '/';
  const std::string real = real_path(path) + '/';
  return real.starts_with(top) ? real.substr(top.size() - 1) : "";
}

Result<LoadedFile> read_referenced(const std::string& from, std::string_view reference, Reach reach,
                                   const FileReader& read) {
  Result<LoadedFile> file = read_as_written(from, reference, reach, read);
  const std::string decoded = decode_percent_escapes(reference);
  if (file || decoded == reference) return file;
  return read_as_written(from, decoded, reach, read);
}

bool names_many_files(const std::string& from, std::string_view reference, const FileReader& read) {
  if (reference.empty() || reference.find('\0') != std::string_view::npos ||
      reference.find("://") != std::string_view::npos)
    return false;
  const std::string path = resolve_path(from, reference);
  if (reference.ends_with('/')) return true;
  if (!read) return is_folder(as_folder(path)) || (is_pattern(reference) && !same_file(path, path));
  // A host is asked about a folder only where the name does not look like a file's.
  if (is_pattern(reference)) return !read(path);
  return stem_of(path) == file_name_of(path) && !read(path) && read(as_folder(path));
}

Result<std::vector<std::string>> list_model_files(const std::string& from, std::string_view reference,
                                                  const FileReader& read) {
  std::string written = with_slashes(reference);
  if (!is_pattern(file_name_of(written))) written = as_folder(written) + '*';
  const std::string folder(folder_of(written)), pattern(file_name_of(written));
  const Result<std::vector<std::string>> names = names_in(as_folder(resolve_path(from, folder)), read);
  if (!names && is_pattern(folder))
    return Error(ErrorCode::bad_input, Quoted{reference}, ": only the last part of a path may be a pattern");
  LISSOM_TRY(names);
  std::vector<std::string> files;
  for (const std::string& name : *names) {
    if (is_model_path(name) && !name.starts_with('.') && matches_pattern(name, pattern))
      files.push_back(folder + name);
  }
  if (files.empty()) return Error(ErrorCode::not_found, Quoted{reference}, " has no glTF, FBX or BVH file");
  return files;
}

}  // namespace lissom
