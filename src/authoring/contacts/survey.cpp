#include "authoring/contacts/survey.hpp"

#include <algorithm>

#include "authoring/contacts/contacts.hpp"
#include "authoring/edit/heading.hpp"
#include "base/try.hpp"
#include "graph/controls/gait.hpp"
#include "lissom/clip_edit.hpp"
#include "lissom/retarget.hpp"

namespace lissom::contacts {
namespace {

/// A foot that is down at the start has landed there if the clip loops, and ends with the foot in the air.
std::vector<float> landings(const Keys& contact, float start, bool loops) {
  std::vector<float> times;
  if (loops && contact.values.front() != 0 && contact.values.back() == 0) times.push_back(start);
  for (std::size_t i = 1; i < contact.times.size(); ++i) {
    if (contact.values[i] != 0) times.push_back(contact.times[i]);
  }
  return times;
}

}  // namespace

Surveyor::Surveyor(const Model& model) : bones_(model.bones), names_(index_names(model.bones)) {
  const std::vector<HumanoidBone> parts = guess_humanoid(model);
  feet_ = find_feet(bones_, parts);
  const auto hips = std::ranges::find(parts, "hips", &HumanoidBone::part);
  if (hips != parts.end()) hips_ = hips->bone;
}

BoneIndex Surveyor::body_of(const RawClip& clip) const {
  return hips_ ? hips_ : find_motion_bone(bones_, {&clip, 1});
}

Result<ClipSurvey> Surveyor::survey(const RawClip& clip, const Clip& compressed) const {
  ClipSurvey found;
  const float start = loop_start_of(clip), seconds = clip.duration - start;
  for (const Foot& foot : feet_) found.footfalls.push_back({foot.curve.substr(curve_prefix.size()), {}});
  if (!(seconds > 1e-4F)) return found;
  const BoundClip bound(clip, bones_, names_);
  const BoneIndex body = body_of(clip);
  const auto at = [&](BoneIndex bone, double time) { return column(bound.model(bone, time), 3); };
  const auto travel = [&](double from, double to) { return (at(body, to) - at(body, from)) * Vec3{1, 0, 1}; };

  LISSOM_LET(legs, find_legs(compressed.skeleton(), {}));
  LISSOM_LET(gait, measure_gait(compressed, legs, start, {}));
  found.in_place = gait.in_place != Vec3{};
  if (found.in_place) {
    found.velocity = gait.velocity();
    found.speed = length(found.velocity);
  } else {
    found.velocity = travel(start, clip.duration) * (1 / seconds);
    // Each chord is about a stride, over which the hips' sway cancels.
    int chords = static_cast<int>(math::clamp(seconds + 0.5F, 1.0F, 65536.0F));
    float furthest = 0;
    for (int i = 1; i <= chords; ++i)
      furthest = std::max(furthest, length(travel(start, start + double{seconds} * i / chords)));
    // A body that stays within a leg's length only leans.
    if (!feet_.empty() && furthest < feet_[0].leg_length) chords = 1;
    const double each = double{seconds} / chords;
    for (int i = 0; i < chords; ++i)
      found.speed += length(travel(start + each * i, start + each * (i + 1))) / seconds;
  }
  if (body) found.turn = sample_number(trace_twist(bound, bones_, body), clip.duration);

  const bool loops = std::ranges::all_of(feet_, [&](const Foot& foot) {
    const auto place = [&](double time) { return at(foot.ankle, time) - at(foot.top, time); };
    return length(place(clip.duration) - place(start)) < 0.1F * foot.leg_length;
  });
  const std::vector<FootContact> contacts = find_contacts(clip, bones_, feet_);
  for (std::size_t i = 0; i < contacts.size(); ++i)
    found.footfalls[i].times = landings(contacts[i].foot, start, loops);
  return found;
}

}  // namespace lissom::contacts
