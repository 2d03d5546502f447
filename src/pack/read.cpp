// The checksum catches accidents. It proves nothing, so every count and index is checked as well.
#include <cstring>

#include "base/hash.hpp"
#include "base/try.hpp"
#include "graph/compile/compile.hpp"
#include "pack/pack.hpp"

namespace lissom {
namespace {

Error damaged(std::string_view cause) { return Error(ErrorCode::bad_input, "the pack is damaged: ", cause); }

std::uint64_t checksum_of(std::span<const std::byte> pack) {
  return hash_items(pack.subspan(sizeof(PackHeader)));
}

/// Returns the version.
Result<std::uint32_t> check_header(std::span<const std::byte> pack) {
  if (pack.empty()) return Error(ErrorCode::bad_input, "the pack is empty");
  if (!is_pack(pack))
    return Error(ErrorCode::bad_input, "not a pack; `lissom pack` makes one from a graph's JSON");
  PackHeader header;
  if (pack.size() < sizeof header) return Error(ErrorCode::bad_input, "the pack is cut short in its header");
  std::memcpy(&header, pack.data(), sizeof header);
  if (std::string_view(header.magic, sizeof header.magic) != pack_magic)
    return damaged("its first bytes have changed; was it copied as text?");
  if (header.version < 1 || header.version > pack_version) {
    return Error(ErrorCode::unsupported, "the pack is of version ", header.version,
                 ", and this lissom reads versions 1 to ", pack_version);
  }
  if (pack.size() != header.size) {
    return Error(ErrorCode::bad_input, "the pack is ", pack.size() < header.size ? "cut short" : "too long",
                 ": it has ", pack.size(), " bytes, and its header says ", header.size);
  }
  if (header.reserved != 0 || header.checksum != checksum_of(pack)) return damaged("its checksum is wrong");
  return header.version;
}

/// After the first fault it reads only zeros, so that its callers need check just once.
class BodyReader {
 public:
  BodyReader(std::span<const std::byte> body, std::uint32_t version, Arena& scratch)
      : rest_(body), version_(version), scratch_(scratch) {}

  Result<PackContents> contents() {
    LISSOM_LET(skeleton, read_skeleton());
    bone_count_ = skeleton.bone_count();
    clips_ = list<Clip>(SIZE_MAX, sizeof(std::uint32_t));
    for (Clip& clip : clips_) {
      const auto bytes = blob();
      LISSOM_TRY(status());
      LISSOM_LET(loaded, Clip::load(skeleton, bytes, scratch_.allocator()));
      clip = loaded;
    }
    const auto graphs = list<PackedGraph>(max_instances, sizeof(std::uint32_t));
    for (PackedGraph& graph : graphs) read_graph(graph);
    expect(!graphs.empty() && rest_.empty());
    LISSOM_TRY(status());
    return PackContents{skeleton, graphs};
  }

 private:
  Status status() const {
    if (scratch_.failed()) return out_of_memory();
    return sound_ ? Status() : damaged("a count or an index is out of range");
  }

  bool expect(bool condition) { return sound_ = sound_ && condition; }

  std::span<const std::byte> take(std::size_t size) {
    if (!expect(size <= rest_.size())) return {};
    return std::exchange(rest_, rest_.subspan(size)).first(size);
  }

  template <class T>
  T value() {
    T result{};
    const auto bytes = take(sizeof result);
    if (!bytes.empty()) std::memcpy(&result, bytes.data(), sizeof result);
    return result;
  }

  std::span<const std::byte> blob() { return take(value<std::uint32_t>()); }

  std::string_view text() {
    const auto bytes = blob();
    return bytes.empty() ? "" : std::string_view(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  }

  /// Takes memory only for as many items as the bytes that are left could describe.
  template <class T>
  std::span<T> list(std::size_t most, std::size_t least_size) {
    const auto count = value<std::uint32_t>();
    return scratch_.array<T>(expect(count <= most && count <= rest_.size() / least_size) ? count : 0);
  }

  template <class T>
  std::span<T> values() {
    const auto items = list<T>(SIZE_MAX, sizeof(T));
    for (T& item : items) item = value<T>();
    return items;
  }

  Result<Skeleton> read_skeleton() {
    const auto bones = list<Bone>(max_bones, sizeof(Transform));
    for (Bone& bone : bones) bone = {text(), value<BoneIndex>(), value<Transform>(), value<Bounds>()};
    const auto skins = list<Skin>(SIZE_MAX, 3 * sizeof(std::uint32_t));
    for (Skin& skin : skins) skin = {text(), values<BoneIndex>(), values<Matrix>()};
    const auto lods = values<LodCut>();
    const Vec3 forward = version_ >= 2 ? value<Vec3>() : Vec3{};
    LISSOM_TRY(status());
    return Skeleton::create(bones, skins, lods, scratch_.allocator(), forward);
  }

  void read_graph(PackedGraph& graph) {
    graph.link = text();
    graph.sources = list<GraphSource>(max_instances, sizeof(std::uint32_t));
    expect(!graph.sources.empty());
    for (GraphSource& source : graph.sources) read_source(source, graph.sources.size());
  }

  void read_source(GraphSource& source, std::size_t source_count) {
    source.file = text();
    source.document = scratch_.copy(blob(), alignof(DocumentEntry));
    source.motion_bone = value<BoneIndex>();
    expect(!source.motion_bone || source.motion_bone.value < bone_count_);

    const auto clips = list<Clip>(max_clips, sizeof(std::uint32_t));
    for (Clip& clip : clips) {
      if (const auto index = value<std::uint32_t>(); expect(index < clips_.size())) clip = clips_[index];
    }
    source.clips = clips;

    const auto curves = list<CurveRest>(SIZE_MAX, 2 * sizeof(std::uint32_t));
    for (CurveRest& curve : curves) {
      curve = {text(), value<float>()};
      expect(std::isfinite(curve.value));
    }
    source.curves = curves;

    const auto links = list<SourceLink>(max_nodes + 1, 2 * sizeof(std::uint32_t));
    for (SourceLink& link : links) {
      link = {text(), value<std::uint32_t>()};
      expect(link.source < source_count);
    }
    source.links = links;

    if (version_ < 2) return;
    const auto baked = list<BakedBlob>(max_nodes, sizeof(std::uint64_t));
    for (BakedBlob& entry : baked) entry = {value<std::uint64_t>(), blob()};
    source.baked = baked;
  }

  std::span<const std::byte> rest_;
  std::uint32_t version_;
  Arena& scratch_;
  std::span<Clip> clips_;
  std::size_t bone_count_ = 0;
  bool sound_ = true;
};

}  // namespace

bool is_pack(std::span<const std::byte> bytes) noexcept {
  constexpr std::size_t telling = 4;
  return bytes.size() >= telling && std::memcmp(bytes.data(), pack_magic.data(), telling) == 0;
}

void seal_pack(std::span<std::byte> pack) noexcept {
  PackHeader header{.size = pack.size(), .checksum = checksum_of(pack)};
  std::memcpy(header.magic, pack_magic.data(), sizeof header.magic);
  std::memcpy(pack.data(), &header, sizeof header);
}

Result<PackContents> read_pack(std::span<const std::byte> pack, Arena& scratch) noexcept {
  LISSOM_LET(version, check_header(pack));
  return BodyReader(pack.subspan(sizeof(PackHeader)), version, scratch).contents();
}

}  // namespace lissom
