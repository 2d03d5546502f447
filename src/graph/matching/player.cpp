#include "graph/matching/player.hpp"

#include <bit>

#include "base/hash.hpp"
#include "graph/clips/root_motion.hpp"
#include "graph/state/tick.hpp"
#include "math/twist.hpp"

namespace lissom::matching {
namespace {

/// A transform that moves faster than this many legs a second has jumped, though the game did not say so.
constexpr float fastest_capsule = 50;

/// The matcher makes the root motion itself, so it plays a clip as if that had none.
ClipRef without_root_motion(ClipRef clip, NodeBuilder& builder) {
  ClipEntry* copy = clip->has_root_motion ? builder.array<ClipEntry>(1).data() : nullptr;
  if (copy == nullptr) return clip;
  *copy = *clip;
  copy->has_root_motion = false;
  return copy;
}

/// Takes the world's vectors to the floor of a transform's model space.
struct ModelAxes {
  explicit ModelAxes(const WorldTransform& transform)
      : back(conjugate(transform.rotation)), per_unit(reciprocal(transform.scale)) {}
  Vec3 operator()(Vec3 vector) const {
    const Vec3 local = rotate(back, vector) * per_unit;
    return {math::clamp(local.x, -1e6F, 1e6F), 0, math::clamp(local.z, -1e6F, 1e6F)};
  }

  Quat back;
  Vec3 per_unit;
};

/// How the transform has moved, in its earlier frame.
RootMotion movement(const WorldTransform& from, const WorldTransform& to) {
  const Vec3 step{static_cast<float>(to.position.x - from.position.x),
                  static_cast<float>(to.position.y - from.position.y),
                  static_cast<float>(to.position.z - from.position.z)};
  const float yaw = twist_angle(conjugate(from.rotation) * to.rotation, {0, 1, 0});
  return {ModelAxes(from)(step), from.scale.x * from.scale.z < 0 ? -yaw : yaw};
}

/// From 0 to 1. Characters that start apart get different ones, and so search in different frames.
float timer_phase(std::uint32_t seed, const WorldPoint& start) {
  // The edges of the cells avoid round numbers, which a change of units could put on either side.
  const double cell = std::floor(3.7 * start.x + 0.4321) + 1013 * std::floor(3.7 * start.z + 0.4321);
  return static_cast<float>(hash_mix(seed, std::bit_cast<std::uint64_t>(cell)) >> 40) * 0x1p-24F;
}

class Update {
 public:
  Update(const MatchingNode& node, PlayerState& state, WeightPass& pass)
      : node_(node),
        settings_(node.settings),
        state_(state),
        pass_(pass),
        matcher_(node.settings, node.database, state.match, query_of(node, pass)),
        dt_(pass.dt()) {}

  void run() {
    const bool carries_on = state_.match.cause != SearchCause::none && pass_.was_visited();
    const bool was_shown = std::exchange(state_.is_shown, pass_.weight() > 0 ? 1 : 0) != 0;
    const bool follows = settings_.lead == Lead::capsule || !pass_.takes_root_motion();
    WorldTransform transform = pass_.surroundings().transform;
    // At a slow update rate the transform trails the motion that has been handed out.
    if (const RootMotion* to_come = tick_of(pass_).held_back) transform = lissom::moved(transform, *to_come);
    transform.scale = transform.scale * pass_.mirror_scale();
    RootMotion moved = carries_on ? movement(state_.transform, transform) : RootMotion{};
    if (pass_.surroundings().just_teleported != 0 ||
        length(moved.translation) >
            fastest_capsule * node_.database.body.leg * math::max(dt_, 1 / frames_a_second))
      moved = {Yaw(state_.offset.yaw).turn(state_.match.last.velocity) * dt_, state_.step.yaw};
    // A mirror that switches must not change the movement in the world.
    const Vec3 signs = transform.scale * std::exchange(state_.transform, transform).scale;
    const Vec3 flip{signs.x < 0 ? -1.0F : 1.0F, 1, signs.z < 0 ? -1.0F : 1.0F};
    matcher_.change_axes(follows ? state_.step.yaw : moved.yaw, flip);
    for (RootMotion* motion : {&moved, &state_.offset})
      *motion = {motion->translation * flip, motion->yaw * flip.x * flip.z};
    // The animated root stays where it was while the capsule moves on.
    const RootMotion behind = follows && carries_on ? remainder_of(state_.offset, moved) : RootMotion{};
    read_wish(behind, follows);

    bool has_jumped = carries_on && flip != Vec3{1, 1, 1};
    if (!carries_on || (!was_shown && state_.is_shown != 0 && covering_montage() != nullptr)) {
      start();
    } else if (const std::uint32_t frame = matcher_.decide(wish_, dt_); frame != Match::none) {
      if (was_shown) pass_.start_inertial_blend(settings_.duration);
      matcher_.jump(frame);
      has_jumped = true;
    }
    if (follows && carries_on) {
      follow_capsule(moved, behind, has_jumped);
    } else {
      state_.offset = {};
      state_.step = matcher_.advance(wish_, dt_, has_jumped);
    }
    state_.follows_capsule = follows ? 1 : 0;
    play();
  }

 private:
  void read_wish(const RootMotion& root, bool follows) {
    const ModelAxes axes(state_.transform);
    const Yaw turn(root.yaw);
    wish_ = {turn.turn_back(axes(pass_.get(settings_.velocity))),
             turn.turn_back(axes(pass_.get(settings_.facing)))};
    if (follows && dot(wish_.facing, wish_.facing) <= 1e-12F)
      wish_.facing = turn.turn_back(node_.database.body.forward);
    for (std::size_t i = 0; i < settings_.tags.size(); ++i)
      wish_.tags |= (pass_.get(settings_.tags[i].when) != 0 ? 1U : 0U) << i;
    for (std::size_t i = 0; i < settings_.path.size; ++i)
      path_[i] = turn.turn_back(axes(pass_.get(settings_.path, i)));
    for (std::size_t i = 0; i < settings_.facings.size; ++i)
      facings_[i] = turn.turn_back(axes(pass_.get(settings_.facings, i)));
    if (settings_.path.size > 0) wish_.path = path_;
    if (settings_.facings.size > 0) wish_.facings = facings_;
  }

  static float cover_of(std::span<const MontagePlay> plays, std::uint8_t slot) {
    float total = 0;
    for (const MontagePlay& play : plays) total += play.slot == slot && !play.is_additive ? play.weight : 0;
    return total;
  }

  /// The heaviest montage of a slot that hid its input in the last update and shows it in this one, if any.
  const MontagePlay* covering_montage() const {
    constexpr float hides = 1 - 1e-5F;
    const MontagePlay* heaviest = nullptr;
    for (const MontagePlay& play : pass_.previous_plays()) {
      if (!play.is_additive && play.weight > (heaviest != nullptr ? heaviest->weight : 0) &&
          cover_of(pass_.previous_plays(), play.slot) > hides &&
          cover_of(tick_of(pass_).plays, play.slot) <= hides)
        heaviest = &play;
    }
    return heaviest;
  }

  void start() const {
    const float phase = timer_phase(pass_.seed(), state_.transform.position);
    const MontagePlay* play = covering_montage();
    if (play == nullptr) return matcher_.start(wish_, {wish_.velocity}, nullptr, phase);

    // Velocities are measured up to the frame shown, as the clip may end there.
    constexpr float moment = 1 / frames_a_second;
    const Skeleton& skeleton = pass_.skeleton();
    const std::span<const BoneWeights> bones = node_.database.features.bones();
    const float earlier = play->time - play->speed * moment;
    const RootMotion step = motion_between(*play->clip, math::max(earlier, 0.0F), play->time);
    const Yaw turn(step.yaw);
    BoneMotion motion;
    ConstPoseView pose = pass_.sample(play->clip, play->time);
    for (std::size_t i = 0; i < bones.size(); ++i)
      motion.places[i] = column(model_matrix(skeleton, pose, bones[i].bone), 3);
    pose = pass_.sample(play->clip, earlier);
    for (std::size_t i = 0; i < bones.size(); ++i) {
      const Vec3 before = column(model_matrix(skeleton, pose, bones[i].bone), 3);
      motion.velocities[i] = (motion.places[i] - turn.turn_back(before - step.translation)) * (1 / moment);
    }
    matcher_.start(wish_, {level(step.translation) * (1 / moment), step.yaw / moment}, &motion, phase);
  }

  void follow_capsule(const RootMotion& moved, const RootMotion& behind, bool has_jumped) const {
    constexpr float catch_up_seconds = 0.25F, trust_seconds = 0.05F, settle_seconds = 0.6F;
    state_.step = {};
    if (dt_ >= 1e-6F) {
      const Yaw turn(state_.offset.yaw);
      const Vec3 velocity = turn.turn_back(moved.translation) * (1 / dt_);
      // The prediction starts from what the capsule does, which a wall or a slope may change.
      Vec3& predicted = state_.match.predicted.velocity;
      predicted = lerp(predicted, velocity, dt_ / (dt_ + trust_seconds));
      const float pull = 1 / math::max(catch_up_seconds, dt_);
      const Pace goal{velocity - turn.turn_back(state_.offset.translation) * pull,
                      moved.yaw / dt_ - state_.offset.yaw * pull};
      state_.step = matcher_.advance(wish_, dt_, has_jumped, &goal);
    }
    RootMotion free = then(behind, state_.step);
    // Steering needs travel, so a body that stands is eased back to its capsule.
    const float stillness = stillness_at(length(state_.match.last.velocity), node_.database.body);
    const float kept = settle_seconds / (settle_seconds + stillness * dt_);
    free = {free.translation * kept, wrapped(free.yaw) * kept};
    const float most = math::radians(settings_.max_turn);
    state_.offset = {no_longer_than(free.translation, settings_.max_offset),
                     math::clamp(free.yaw, -most, most)};
    state_.step = remainder_of(state_.offset, behind);
  }

  void play() const {
    Playhead& playhead = state_.match.playhead;
    const Playback playback{.clip = node_.played[matcher_.stretch().clip],
                            .rate = state_.match.rate,
                            .start = static_cast<float>(playhead.time),
                            .precedence = largest_value,
                            .looping = Looping::once,
                            .role = SyncRole::joining_leader,
                            .group = node_.group};
    matcher_.stretch().mirrored != 0 ? pass_.play_mirrored(playhead, playback)
                                     : pass_.play(playhead, playback);
    // Its choices are then the same at any update rate.
    pass_.keep_updating();
  }

  const MatchingNode& node_;
  const Settings& settings_;
  PlayerState& state_;
  WeightPass& pass_;
  const Matcher matcher_;
  const float dt_;
  Wish wish_;
  Vec3 path_[max_times], facings_[max_times];
};

}  // namespace

void MatchingNode::prepare(NodeBuilder& builder) {
  if (!settings.resolve(builder) || !database.prepare(settings, builder)) return;
  if (!settings.sync.empty()) group = builder.sync_group(settings.sync);
  played = builder.array<ClipRef>(settings.clips.size());
  for (std::size_t i = 0; i < played.size(); ++i) played[i] = without_root_motion(settings.clips[i], builder);
  curves = MirroredCurves::create(builder);
  builder.reserve_state(database.features.size() * sizeof(std::int16_t));
  builder.reserve_inertial_blend();
  builder.reserve_poses(3);
  builder.expect_rate(settings.rates[1]);
}

void update(const MatchingNode& node, PlayerState& state, WeightPass& pass) {
  Update(node, state, pass).run();
}

void place(const MatchingNode& node, const PlayerState& state, PosePass& pass) {
  const Database& database = node.database;
  const Stretch& stretch = database.stretches[state.match.stretch];
  const Playhead& playhead = state.match.playhead;
  const RootMotion stage =
      database.sample(&Frame::stage, stretch, playhead.time + playhead.speed * pass.time_offset());
  const bool mirrored = stretch.mirrored != 0;
  const RootMotion offset = mirrored ? reflected(state.offset, database.body.side_axis) : state.offset;
  database.poser.place(pass.skeleton(), pass.pose, stage, offset);
  if (mirrored) database.poser.mirror(pass.skeleton(), pass.pose);
}

bool is_sound(const MatchingNode& node, const PlayerState& state) {
  const MatchState& match = state.match;
  const Database& database = node.database;
  float total = std::fabs(match.rate) + std::fabs(match.timer) + std::fabs(match.playhead.speed);
  for (const Pace& pace :
       {match.predicted, match.last, match.carry, Pace{match.acceleration}, Pace{match.searched_velocity},
        Pace{match.searched_facing}, Pace{state.step.translation, state.step.yaw},
        Pace{state.offset.translation, state.offset.yaw}})
    total += length(pace.velocity) + std::fabs(pace.turn);
  return total < 1e15F && match.stretch < database.stretches.size() &&
         match.chosen < database.frames.size() &&
         (match.left == Match::none || match.left < database.frames.size()) &&
         match.cause <= SearchCause::end && match.query_size <= database.features.size() &&
         match.query_size % 2 == 0;
}

void carry_over(const MatchingNode& node, PlayerState& state, const MatchingNode& old,
                const PlayerState& old_state) {
  const Stretch& was = old.database.stretches[old_state.match.stretch];
  const double time = old_state.match.playhead.time;
  for (std::uint32_t i = 0; i < node.database.stretches.size(); ++i) {
    const Stretch& stretch = node.database.stretches[i];
    if (node.played[stretch.clip]->key != old.played[was.clip]->key || stretch.mirrored != was.mirrored ||
        time < stretch.time_of(stretch.first) || time > stretch.time_of(stretch.end() - 1))
      continue;
    state = old_state;
    state.match.stretch = i;
    state.match.left = Match::none;
    state.match.chosen = node.database.locate(stretch, time).first;
    state.match.query_size = 0;
    return;
  }
}

}  // namespace lissom::matching
