#include "support/rig.hpp"

#include <algorithm>

namespace lissom::test {

Rig::Rig() {
  const auto add = [&](const char* name, int parent, Vec3 offset) {
    model.bones.push_back({name, parent < 0 ? BoneIndex() : BoneIndex(parent), {offset}});
  };
  add("root", -1, {});
  add("pelvis", 0, {0, 1, 0});
  add("spine1", 1, {0, 0.1F, 0});
  add("spine2", 2, {0, 0.2F, 0});
  add("head", 3, {0, 0.2F, 0});
  add("arm", 3, {0.2F, 0, 0});
  add("forearm", 5, {0.2F, 0, 0});
  add("hand", 6, {0.2F, 0, 0});
  add("knee", 1, {0, -0.5F, 0});
  add("tail1", 1, {0, 0, -0.1F});
  add("tail2", 9, {0, 0, -0.1F});
  add("tail3", 10, {0, 0, -0.1F});
  options.compress.tolerance = 1e-5F;
}

RawClip& Rig::clip_named(const std::string& name, float seconds) {
  const auto found = std::ranges::find(model.clips, name, &RawClip::name);
  return found != model.clips.end() ? *found : model.clips.emplace_back(RawClip{name, seconds});
}

BoneTrack& Rig::track_of(const std::string& clip, const std::string& bone, float seconds) {
  std::vector<BoneTrack>& tracks = clip_named(clip, seconds).tracks;
  const auto found = std::ranges::find(tracks, bone, &BoneTrack::bone);
  return found != tracks.end() ? *found : tracks.emplace_back(BoneTrack{bone});
}

Rig& Rig::turns(const std::string& clip, const std::string& bone, double from, double to, float seconds,
                Vec3 axis) {
  Keys& keys = track_of(clip, bone, seconds).rotation;
  const int steps = from == to ? 1 : 60;
  for (int i = 0; i <= steps; ++i) {
    const Quat key = turn(axis, from + (to - from) * i / steps);
    keys.times.push_back(static_cast<float>(double{seconds} * i / steps));
    keys.values.insert(keys.values.end(), {key.x, key.y, key.z, key.w});
  }
  return *this;
}

Rig& Rig::walks(const std::string& clip, const std::vector<Vec3>& points, float seconds) {
  Keys& keys = track_of(clip, "root", seconds).translation;
  for (const Vec3& point : points) {
    keys.times.push_back(seconds * static_cast<float>(keys.times.size()) /
                         static_cast<float>(points.size() - 1));
    keys.values.insert(keys.values.end(), {point.x, point.y, point.z});
  }
  return *this;
}

Rig& Rig::curve(const std::string& clip, const std::string& name, float from, float to, float seconds) {
  clip_named(clip, seconds).curves.push_back({name, {.times = {0, seconds}, .values = {from, to}}});
  return *this;
}

Rig& Rig::file(const std::string& path, const std::string& keys) {
  files_[path] = R"({"format": 1, )" + keys + "}";
  return *this;
}

Result<Graph> Rig::parse(const std::string& keys, const Graph* host) {
  GraphFileOptions used = options;
  used.graph.host = host;
  used.graph.reporter = {[](void* user, Severity, std::string_view message) {
                           static_cast<std::string*>(user)->append(message).append("\n");
                         },
                         &messages};
  used.import.read = [&](const std::string& path) -> Result<std::vector<std::byte>> {
    if (!files_.contains(path)) return Error(ErrorCode::not_found, path, ": no such file");
    const auto bytes = std::as_bytes(std::span(files_[path]));
    return std::vector(bytes.begin(), bytes.end());
  };
  const std::string text = R"({"format": 1, )" + keys + "}";
  return host != nullptr ? parse_graph(text, "linked.json", used) : parse_graph(text, model, used);
}

Character Rig::character(const std::string& keys) {
  return must(Character::create(graph(keys), {.local_pose = true, .trace = true}));
}

double angle(const Character& character, std::string_view bone) {
  const Skeleton& skeleton = character.graph().skeleton();
  const Quat rotation = character.local_pose().rotation(skeleton.compact(must(skeleton.find(bone))));
  return std::remainder(2 * std::atan2(double{rotation.z}, double{rotation.w}) * 180 / math::pi, 360);
}

Matrix matrix(const Character& character, std::string_view bone) {
  return character.model_pose()[must(character.graph().skeleton().find(bone)).value];
}
float curve(const Character& character, std::string_view name) {
  return character.curves()[must(character.graph().find_curve(name)).value];
}
NodeId node(const Character& character, std::string_view name) {
  return must(character.graph().find_node(name));
}
std::string state(const Character& character, std::string_view machine) {
  return std::string(must(character.state(node(character, machine))));
}

std::vector<std::byte> snapshot(const Character& character) {
  std::vector<std::byte> bytes(character.snapshot_size());
  must(character.save(bytes));
  return bytes;
}

std::map<std::string, double> facts(const Character& character, std::string_view node) {
  struct Listener final : Inspector {
    void node(std::string_view name, std::string_view /*type*/, float weight) override {
      listening = name == wanted;
      share("", weight);
    }
    void share(std::string_view name, float weight) override { number(name, weight); }
    void number(std::string_view key, double value) override {
      if (listening) heard[std::string(key)] += value;
    }
    std::string_view wanted;
    bool listening = false;
    std::map<std::string, double> heard;
  } listener;
  listener.wanted = node;
  must(character.inspect(listener));
  return listener.heard;
}

Names event_names(const Character& character, bool with_runtime) {
  Names names;
  for (const Event& event : character.events()) {
    std::string name(event.name);
    if (name.starts_with('@') && !with_runtime) continue;
    for (const std::string_view part : {event.source, event.detail}) {
      if (name.starts_with('@') && !part.empty()) name.append(":").append(part);
    }
    names.push_back(name + (event.phase == EventPhase::begin ? "<"
                            : event.phase == EventPhase::end ? ">"
                                                             : ""));
  }
  return names;
}

Names run(Character& character, int frames, float dt, bool with_runtime) {
  Names all;
  for (int i = 0; i < frames; ++i) {
    must(character.tick(dt));
    const Names names = event_names(character, with_runtime);
    all.insert(all.end(), names.begin(), names.end());
  }
  return all;
}

std::ptrdiff_t count(const Names& names, std::string_view name) { return std::ranges::count(names, name); }

}  // namespace lissom::test
