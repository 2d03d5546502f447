#pragma once
// What a bone's name says, under the conventions of Mixamo, Unreal, VRM, Rigify, Biped, CMU and others.
#include <cstdint>
#include <optional>
#include <string_view>

namespace lissom::retargeting {

enum Side : std::uint8_t { left, right };
inline constexpr Side sides[] = {left, right};

enum class Word : std::uint8_t {
  none,
  root,
  pelvis,
  torso,
  neck,
  head,
  hip,
  thigh,
  leg,
  shin,
  foot,
  toe,
  collar,
  shoulder,
  arm,
  forearm,
  hand,
  thumb,
  index,
  middle,
  ring,
  little,
};

struct Meaning {
  Word word = Word::none;
  std::optional<Side> side;
  int doubt = 0;  ///< Rises with each word of the name that is not understood.
};

/// Control, twist and end bones mean nothing.
Meaning read_name(std::string_view name);

/// What an IK target, a pole or a control is for, as far as its name says. None for any other bone.
std::optional<Meaning> read_helper_name(std::string_view name);

bool is_named_as_twist(std::string_view name);
/// Whether the name speaks of a forearm or a shin.
bool is_named_as_lower(std::string_view name);

/// "mixamorig:Hips" and "Armature|Hips" give "Hips".
std::string_view without_namespace(std::string_view name);

}  // namespace lissom::retargeting
