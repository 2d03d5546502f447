#include "capi/authoring/loading.hpp"

namespace lissom::capi {
namespace {

static_assert(static_cast<int>(Compression::smallest) == LISSOM_COMPRESSION_SMALLEST);
static_assert(static_cast<int>(UpAxis::z) == LISSOM_UP_Z);

Result<std::vector<std::byte>> read_from(const lissom_file_options& host, const std::string& path) {
  const void* data = nullptr;
  std::size_t size = 0;
  const lissom_status status = host.read(host.user, path.c_str(), &data, &size);
  if (status == LISSOM_NOT_FOUND) return Error(ErrorCode::not_found, path, ": no such file");
  if (status != LISSOM_OK || (data == nullptr && size > 0))
    return Error(ErrorCode::io, path, ": the host could not read it");
  const std::span<const std::byte> bytes = bytes_of(data, size);
  return std::vector<std::byte>(bytes.begin(), bytes.end());
}

}  // namespace

Result<GraphFileOptions> convert(const lissom_file_options& host, HeldGraphOptions& held) {
  LISSOM_LET(graph, held.convert(&host.graph));
  LISSOM_LET(up, enum_of(host.up, UpAxis::z, "lissom_up_axis"));
  LISSOM_LET(compression, enum_of(host.compression, Compression::smallest, "lissom_compression"));

  GraphFileOptions options;
  options.graph = graph;
  options.compress = {.tolerance = host.tolerance, .compression = compression, .allocator = graph.allocator};
  options.import.allow_outside_files = host.allow_outside_files;
  options.import.unit = host.unit;
  options.import.up = up;
  if (host.read != nullptr)
    options.import.read = [&host](const std::string& path) { return read_from(host, path); };
  if (host.progress != nullptr)
    options.import.progress = [&host](double fraction) { host.progress(host.user, fraction); };
  return options;
}

}  // namespace lissom::capi
