#include "graph/machine/inertia.hpp"

#include <cstring>

namespace lissom {

/// One bone as it was at the cut, with its rates of change.
struct Inertia::Coasting {
  Transform origin;
  Vec3 velocity, spin, growth;
};

void Inertia::prepare(NodeBuilder& builder) noexcept {
  groups_ = group_count(builder.skeleton().bone_count());
  curves_ = builder.array<CurveRef>(builder.curve_names().size());
  for (std::size_t i = 0; i < curves_.size(); ++i) curves_[i] = builder.curve(builder.curve_names()[i]);
  builder.reserve_state(groups_ * (2 * sizeof(BoneGroup) + BoneGroup::width * sizeof(Coasting)) +
                        2 * curves_.size() * sizeof(float));
}

std::byte* Inertia::history(const NodePass& pass, std::size_t which) const noexcept {
  return pass.extra_state().data() + which * groups_ * sizeof(BoneGroup);
}

Inertia::Coasting* Inertia::coasting(const NodePass& pass) const noexcept {
  return reinterpret_cast<Coasting*>(history(pass, 2));
}

void Inertia::cut(State& state, const NodePass& pass, float seconds) noexcept {
  state.elapsed = 0;
  state.duration = seconds;
  state.cut_at = pass.tick();
}

float Inertia::progress(const State& state) noexcept {
  if (!(state.elapsed + 1e-6 < state.duration)) return 1;
  const auto part = static_cast<float>(state.elapsed / state.duration);
  return part * part * (3 - 2 * part);
}

bool Inertia::is_valid(const State& state) const noexcept {
  const std::size_t bones = groups_ * BoneGroup::width;
  return state.newest < 2 && state.history_bones[0] <= bones && state.history_bones[1] <= bones &&
         state.coasting_bones <= bones && state.elapsed >= 0;
}

void Inertia::capture(State& state, const NodePass& pass) const noexcept {
  state.coasting_bones = state.history_bones[state.newest];
  const std::size_t moving_bones = state.step > 1e-6F ? state.history_bones[state.newest ^ 1] : 0;
  // State is not aligned as groups are.
  BoneGroup groups[2];
  const ConstPoseView last(&groups[0], BoneGroup::width), before(&groups[1], BoneGroup::width);
  for (std::size_t bone = 0; bone < state.coasting_bones; ++bone) {
    const CompactIndex lane(bone % BoneGroup::width);
    for (std::size_t age = 0; lane.value == 0 && age < 2; ++age) {
      std::memcpy(&groups[age],
                  history(pass, state.newest ^ age) + bone / BoneGroup::width * sizeof(BoneGroup),
                  sizeof(BoneGroup));
    }
    Coasting& out = coasting(pass)[bone] = {last.get(lane)};
    if (bone >= moving_bones) continue;
    const Transform earlier = before.get(lane);
    const Quat turn = out.origin.rotation * conjugate(earlier.rotation);
    const float rate = 1 / state.step;
    out.velocity = (out.origin.translation - earlier.translation) * rate;
    out.growth = (out.origin.scale - earlier.scale) * rate;
    out.spin = Vec3{turn.x, turn.y, turn.z} * (turn.w < 0 ? -2 * rate : 2 * rate);
  }
}

void Inertia::evaluate(State& state, PosePass& pass) const noexcept {
  const Continuity::Kind kind = state.poses.step(pass);
  if (kind == Continuity::first || kind == Continuity::gap)
    state.history_bones[0] = state.history_bones[1] = state.coasting_bones = 0;
  if (kind == Continuity::next && state.cut_at == pass.tick()) capture(state, pass);
  if (kind == Continuity::next && pass.dt() > 0) {
    state.newest ^= 1;
    state.step = pass.dt();
  }

  if (const float part = progress(state); part < 1) {
    // It coasts as far as a third of the duration would take it, and turns by a radian at most.
    const auto time = static_cast<float>(state.elapsed);
    const float drag = 3 * time / state.duration, slowing = 1 + drag * drag,
                travel = time / std::sqrt(slowing);
    for (CompactIndex bone(0); bone.value < state.coasting_bones && pass.pose.has(bone); ++bone.value) {
      const Coasting& old = coasting(pass)[bone.value];
      const Vec3 half_turn =
          old.spin * (time / std::sqrt(slowing + time * time * dot(old.spin, old.spin)) / 2);
      const Quat rotation = normalized(Quat{half_turn.x, half_turn.y, half_turn.z, 1}) * old.origin.rotation;
      const Transform fresh = pass.pose.get(bone);
      pass.pose.set(bone, {lerp(old.origin.translation + old.velocity * travel, fresh.translation, part),
                           nlerp(rotation, fresh.rotation, part),
                           lerp(old.origin.scale + old.growth * travel, fresh.scale, part)});
    }
  }
  // Lanes past the last bone hold anything, and state must not.
  const std::size_t whole = pass.pose.size() / BoneGroup::width;
  std::byte* newest = history(pass, state.newest);
  std::memcpy(newest, pass.pose.groups(), whole * sizeof(BoneGroup));
  if (const std::size_t lanes = pass.pose.size() % BoneGroup::width; lanes > 0) {
    constexpr std::size_t row = BoneGroup::width * sizeof(float);
    const auto* last = reinterpret_cast<const std::byte*>(pass.pose.groups() + whole);
    for (std::size_t at = 0; at < sizeof(BoneGroup); at += row)
      std::memcpy(newest + whole * sizeof(BoneGroup) + at, last + at, lanes * sizeof(float));
  }
  state.history_bones[state.newest] = static_cast<std::uint16_t>(pass.pose.size());
}

void Inertia::change_curves(State& state, CurvePass& pass) const noexcept {
  auto* last = reinterpret_cast<float*>(coasting(pass) + groups_ * BoneGroup::width);
  float* origin = last + curves_.size();
  const std::uint32_t previous = std::exchange(state.curves_at, pass.tick());
  const bool is_new = previous != pass.tick(), follows = previous != 0 && previous + 1 == pass.tick();
  if (is_new && !follows) state.fades_curves = 0;
  if (follows && state.cut_at == pass.tick()) {
    state.fades_curves = 1;
    std::memcpy(origin, last, curves_.size() * sizeof(float));
  }
  const float part = state.fades_curves != 0 ? progress(state) : 1;
  for (std::size_t i = 0; i < curves_.size(); ++i) {
    const float value = pass.curve(curves_[i]);
    if (part < 1 && value != origin[i]) pass.set_curve(curves_[i], math::lerp(origin[i], value, part));
    if (is_new) last[i] = pass.curve(curves_[i]);
  }
}

}  // namespace lissom
