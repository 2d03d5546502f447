// A packet is tried out in full on the predictor before anything of it is kept.
#include "base/float_mode.hpp"
#include "base/try.hpp"
#include "frame/data/validity.hpp"
#include "frame/network/receiver.hpp"
#include "frame/rollback/restoring.hpp"

namespace lissom {
namespace network {
namespace {

/// How much of a packet's lateness goes into the mean, and the seconds of it that need no second opinion.
constexpr double drift_gain = 0.05, sudden_drift = 0.5;

Error bad_packet(std::string_view cause) { return Error(ErrorCode::bad_input, "the packet ", cause); }

}  // namespace

bool Receiver::load_checked(const Word* words) noexcept {
  const Head head = head_in(graph(), words);
  load(words);
  Tick tick = predictor_.tick();
  tick.plays = {};
  for (std::size_t i = 0; i < graph().blends.size(); ++i) {
    const InertialBlend blend = InertialBlend::at(tick, i);
    const std::size_t curves = blend.clock->phase != InertialClock::idle ? graph().curve_rests.size() : 0;
    for (const float offset : std::span(blend.curves(graph()), curves)) {
      if (!std::isfinite(offset)) return false;
    }
  }
  return head.dt >= 0 && head.dt <= longest_frame && head.root_motion <= RootMotionMode::off &&
         is_sound(head.transform) && has_valid_state(tick);
}

Receiver::Fired Receiver::read_outcome(Bits& bits, Word* words) const noexcept {
  if (bits.get(1) != 0) return Fired::as_predicted;
  const Fired fired = bits.get(1) != 0   ? Fired::as_predicted
                      : bits.get(1) != 0 ? Fired::unknown
                                         : Fired::nothing;
  read_patch(bits, words, words_);
  return fired;
}

Result<std::uint32_t> Receiver::read(Worker& worker, std::span<const std::byte> packet) noexcept {
  constexpr std::size_t checks = state_check_size + packet_check_size;
  if (packet.size() <= checks) return bad_packet("is cut short");
  Bits bits{const_cast<std::byte*>(packet.data()), 0, 8 * std::uint64_t{packet.size() - checks}};
  Bits tail{bits.bytes, bits.end};
  const bool is_whole = bits.get(1) != 0;
  if (!is_whole && !has_state_) return bad_packet("is a delta, and there is no state yet: acknowledge 0");
  const std::uint32_t first =
      is_whole ? bits.get(32) : newest_frame_ - ((newest_frame_ - bits.get(8)) & 0xFF);
  const std::uint32_t steps = bits.get_count(), last = first + steps;
  const std::uint32_t wanted_state = tail.get(8 * state_check_size);
  if (steps >= history_frames || last < first || (!is_whole && first > newest_frame_) ||
      tail.get(8 * packet_check_size) !=
          packet_check(graph(), first, packet.first(packet.size() - packet_check_size)))
    return bad_packet("is damaged, is seconds late, or is from another graph or version");
  const bool starts_anew = !has_state_ || first > newest_frame_;
  if (!starts_anew && (last <= newest_frame_ || first < first_frame_)) return newest_frame_;

  copy(starts_anew ? initial : newest, working);
  Word* words = state(working);
  if (is_whole) read_patch(bits, starts_anew ? words : nullptr, all_words_);
  bool is_valid = load_checked(words);
  copy(working, before_frame);
  const std::uint32_t known = starts_anew ? first : newest_frame_;
  const std::uint64_t known_end = ends_[known % history_frames];
  bits.at = math::min(bits.at + (known_end - ends_[first % history_frames]), bits.end);
  std::uint64_t ends[history_frames];
  const std::uint64_t new_steps_at = bits.at;
  double seconds = 0;
  for (std::uint32_t i = 0; is_valid && i < last - known; ++i) {
    code_inputs(bits, words, nullptr);
    is_valid = !bits.failed && load_checked(words);
    if (!is_valid) break;
    const float dt = head_in(graph(), words).dt;
    seconds += dt;
    predict(worker, dt, words);
    read_outcome(bits, words);
    ends[i] = known_end + (bits.at - new_steps_at);
    is_valid = load_checked(words);
  }
  if (!is_valid || bits.failed || bits.end - bits.at >= 8) return bad_packet("holds an impossible state");
  if (state_check() != wanted_state) return bad_packet("does not follow on from this character's packets");

  has_state_ = true;
  newest_frame_ = last;
  copy(working, newest);
  for (std::uint32_t i = 0; i < last - known; ++i) ends_[(known + 1 + i) % history_frames] = ends[i];
  if (starts_anew) jump_to(before_frame, first_frame_ = first);
  // A character that is not being ticked would otherwise have a backlog to work through.
  if (last - played_frame_ > 2 * history_frames ||
      log_.at - played_bit_ + bits.at - new_steps_at > log_bits() - 8) {
    jump_to(newest, last);
  } else {
    log_.put_rest({bits.bytes, new_steps_at, bits.at});
    queued_ += seconds;
  }
  steer_clock();
  return last;
}

void Receiver::jump_to(Slot slot, std::uint32_t frame) noexcept {
  copy(slot, played);
  has_gap_ |= played_frame_ != 0 && frame > played_frame_;
  played_frame_ = frame;
  played_bit_ = log_.at;
  queued_ = lead_ = 0;
  has_jumped_ = true;
}

void Receiver::steer_clock() noexcept {
  const double step = head_in(graph(), state(newest)).dt, error = queued_ - lead_ - options_.delay;
  const bool is_sudden = has_jumped_ || std::fabs(error) > sudden_drift;
  drift_ += (error - drift_) * (is_sudden ? 1 : drift_gain);
  if (!is_sudden && std::fabs(drift_) < math::max(options_.delay / 3.0, 1.5 * step)) return;
  // By whole frames, so that a character that ticks as the sender does goes on giving the same bits.
  lead_ += step > 1e-4 ? step * std::floor(drift_ / step + 0.5) : drift_;
  drift_ = 0;
  is_adrift_ = true;
}

ReplicationStatus Receiver::status(CharacterData& /*character*/) noexcept {
  ReplicationStatus status = common_status();
  if (options_.predicted) return status;
  status.played = played_frame_;
  status.buffered = static_cast<float>(queued_ - lead_);
  return status;
}

}  // namespace network

Result<std::uint32_t> read_packet(Character& character, std::span<const std::byte> packet) noexcept {
  const StandardFloatMode mode;
  LISSOM_LET(stream, network::Stream::of(character, network::Stream::Role::receiver, "read_packet"));
  return static_cast<network::Receiver*>(stream)->read(*CharacterData::of(character).crowd().workers()[0],
                                                       packet);
}

}  // namespace lissom
