#include "rig.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "lissom/compress.hpp"

namespace lissom::bench {
namespace {

struct Source {
  const char *name, *path, *spine;
  std::array<const char*, frame_clips> clips;
};

constexpr Source real_files[] = {
    {"universal_animation_library",
     "characters/universal_animation_library/AnimationLibrary_Godot_Standard.gltf",
     "DEF-spine.001",
     {"Walk_Loop", "Jog_Fwd_Loop", "Sprint_Loop", "Sword_Attack"}},
    {"KayKit_Knight",
     "characters/KayKit_Knight.glb",
     "spine",
     {"Walking_A", "Running_A", "Running_B", "1H_Melee_Attack_Chop"}}};
constexpr Source demo{"demo", "demo/hero.glb", "spine", {"Idle", "Walk", "Run", "Attack"}};

Rig load(const Source& source, const std::string& path) {
  Rig rig{source.name, path, must(import_model(path, {.meshes = false}))};
  rig.skeleton = must(make_skeleton(rig.model));
  rig.spine = source.spine;
  for (const RawClip& raw : rig.model.clips) rig.clips.push_back(must(compress(raw, rig.skeleton)));
  for (std::size_t i = 0; i < frame_clips; ++i) {
    const auto found = std::ranges::find(rig.clips, source.clips[i], &Clip::name);
    if (found == rig.clips.end())
      throw std::runtime_error(fmt::format("{}: no clip \"{}\"", path, source.clips[i]));
    rig.usual[i] = found - rig.clips.begin();
  }
  return rig;
}

std::vector<Rig> load_all(const Options& options) {
  std::vector<Rig> found;
  for (const Source& source : real_files) {
    const std::string path = options.data + "/" + source.path;
    if (options.rig == source.name || (options.rig.empty() && std::filesystem::exists(path)))
      found.push_back(load(source, path));
  }
  if (!found.empty()) return found;
  if (options.rig.empty()) {
    fmt::print(stderr, "no real characters in {}; using the demo character\n", options.data);
  } else if (options.rig != demo.name) {
    throw std::runtime_error(fmt::format("no rig \"{}\"; use {}, {} or {}", options.rig, real_files[0].name,
                                         real_files[1].name, demo.name));
  }
  found.push_back(load(demo, std::string(LISSOM_ROOT "/") + demo.path));
  return found;
}

}  // namespace

const std::vector<Rig>& rigs(const Options& options) {
  static const std::vector<Rig> loaded = load_all(options);
  return loaded;
}

std::vector<Playback> make_playbacks(const Rig& rig, std::size_t characters, ClipChoice choice) {
  Random random;
  std::vector<Playback> playbacks(characters);
  for (Playback& playback : playbacks) {
    for (std::size_t i = 0; i < frame_clips; ++i) {
      const auto any = static_cast<std::size_t>(random.next() * static_cast<double>(rig.clips.size()));
      playback.clips[i] = choice == ClipChoice::any_clips ? any : rig.usual[i];
      playback.times[i] = random.next() * rig.clips[playback.clips[i]].duration();
      playback.weights[i] = 0.15F + 0.7F * random.next();
    }
    const float total = playback.weights[0] + playback.weights[1] + playback.weights[2];
    for (std::size_t i = 0; i < blended_clips; ++i) playback.weights[i] /= total;
  }
  return playbacks;
}

}  // namespace lissom::bench
