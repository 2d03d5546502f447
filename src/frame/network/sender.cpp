// Records a character's frames as steps, once for all its peers, and puts packets together from them.
#include <algorithm>
#include <cstring>

#include "base/float_mode.hpp"
#include "base/try.hpp"
#include "frame/network/stream.hpp"

namespace lissom {
namespace network {
namespace {

/// A packet that stands alone starts at a keyframe, this many frames ago or up to twice as many. A peer that
/// joins can then start behind the newest frame, and loses no event while its first acknowledgement travels.
constexpr std::uint32_t keyframe_interval = 8;

class Sender final : public Stream {
 public:
  explicit Sender(const SendOptions& options) : Stream(Role::sender), options_(options) {
    size_in_memory = sizeof *this;
  }
  void destroy(const Allocator& allocator) noexcept override { destroy_object(allocator, this); }
  void detach(CharacterData& /*character*/) noexcept override {}

  void leave_graph(CharacterData& character, Worker& worker, const Graph& /*next*/,
                   PendingEvents& /*unplayed*/) noexcept override {
    record(character, worker, false);
  }

  void start(const CharacterData& character) noexcept override {
    if (std::exchange(has_state_, true)) return;
    with_transform_ = options_.transform || reads_transform(graph());
    gather(character, with_transform_, 0, state(newest));
    copy(newest, first_kept);
    copy(newest, second_kept);
    newest_frame_ = first_frame_ = keyframes_[0] = keyframes_[1] = character.state.schedule.frames;
  }

  void begin(CharacterData& character, Worker& worker, float dt, bool replayed) noexcept override {
    record(character, worker, true);
    // Peers have seen the frames that a rollback replays. The next step takes them to where it has led.
    is_open_ = !replayed;
    // A teleport in the same frame is meant to be seen as a jump.
    has_got_up = has_got_up && character.state.inputs.surroundings.teleported == 0;
    gather(character, with_transform_, math::min(dt, longest_frame), state(before_frame));
    has_got_up = false;
    // The predictor updates in every frame, so a slow update rate only spaces out the poses.
    character.state.inputs.is_urgent = 1;
    start_events(character, replayed);
  }

  /// The tie's work is sent as if the game had done it before the frame, so that the peers fire the same
  /// events.
  void note_tie(const CharacterData& character, const MontageGroup& group) noexcept override {
    Word* words = state(before_frame);
    const Head head = head_in(graph(), words);
    load(words);
    MontageGroup& sent = predictor_.montages().groups()[&group - character.montages().groups().data()];
    const MontageGroup before = std::exchange(sent, group);
    sent.frame = before.frame;
    sent.was_interrupted = before.was_interrupted;
    gather(predictor_, with_transform_, head.dt, words);
    std::memcpy(words + graph().value_count, &head, sizeof head);
  }

  ReplicationStatus status(CharacterData& character) noexcept override {
    record(character, *character.crowd().workers()[0], false);
    return common_status();
  }

  Result<std::size_t> write(CharacterData& character, std::uint32_t acknowledged, std::span<std::byte> out) {
    record(character, *character.crowd().workers()[0], false);
    copy(newest, working);
    std::size_t size = acknowledged > first_frame_ ? write_from(acknowledged, nullptr, out) : 0;
    if (size == 0) size = write_from(keyframes_[0], state(first_kept), out);
    if (size == 0) size = write_from(newest_frame_, state(newest), out);
    if (size > 0) return size;
    return Error(ErrorCode::bad_argument, "the packet does not fit in ", out.size(), " bytes; ",
                 common_status().max_packet_size, " are always enough");
  }

 private:
  /// Adds the step of the last frame, if it has none yet.
  void record(const CharacterData& character, Worker& worker, bool has_next_inputs) {
    if (!std::exchange(is_open_, false)) return;
    Word *known = state(newest), *before = state(before_frame), *after = state(working);
    const Head head = head_in(graph(), before);
    const std::size_t parameter_bytes = graph().value_count * sizeof(Word);
    // An update callback sets parameters after the frame has begun.
    if (character.uses.update_callback && character.state.update.count == head.updates + 1)
      std::memcpy(before, character.values(), parameter_bytes);
    code_inputs(log_, known, before);

    load(known);
    predict(worker, head.dt, known);
    const auto real = character.memory.outputs.events.items(),
               guessed = predictor_.memory.outputs.events.items();
    const auto same = [](const Event& a, const Event& b) {
      return a.name == b.name && a.source == b.source && a.detail == b.detail && a.phase == b.phase &&
             a.play == b.play;
    };
    const bool has_real_events = std::equal(real.begin(), real.end(), guessed.begin(), guessed.end(), same);
    gather(character, with_transform_, head.dt, after);
    // They are cheaper in the next step, which extrapolates them.
    if (has_next_inputs) std::memcpy(after, known, parameter_bytes);
    const bool is_right = has_real_events && std::memcmp(known, after, words_ * sizeof(Word)) == 0;
    log_.put(is_right ? 1 : 0, 1);
    if (!is_right) {
      log_.put(has_real_events ? 1 : 0, 1);
      if (!has_real_events) log_.put(real.empty() ? 0 : 1, 1);
      write_patch(log_, known, after, words_);
      std::memcpy(known, after, words_ * sizeof(Word));
    }

    ends_[++newest_frame_ % history_frames] = log_.at;
    if (newest_frame_ - keyframes_[1] < keyframe_interval) return;
    copy(second_kept, first_kept);
    copy(newest, second_kept);
    keyframes_[0] = std::exchange(keyframes_[1], newest_frame_);
  }

  /// Returns 0 if the steps since that frame are no longer kept, or do not fit.
  std::size_t write_from(std::uint32_t frame, const Word* whole, std::span<std::byte> out) const {
    const std::uint32_t steps = newest_frame_ - frame;
    const std::uint64_t start = ends_[frame % history_frames];
    // Writing a byte's first bit clears the rest of it.
    if (steps >= history_frames || log_.at - start > log_bits() - 8) return 0;
    Bits bits{out.data(), 0, 8 * std::uint64_t{out.size()}};
    bits.put(whole != nullptr ? 1 : 0, 1);
    bits.put(frame, whole != nullptr ? 32 : 8);
    bits.put_count(steps);
    if (whole != nullptr) write_patch(bits, state(initial), whole, all_words_);
    bits.put_rest({log_.bytes, start, log_.at, log_.byte_mask});
    bits.put(0, static_cast<int>((0 - bits.at) % 8));
    bits.put(state_check(), 8 * state_check_size);
    bits.put(packet_check(graph(), frame, out.first(static_cast<std::size_t>(bits.at / 8))),
             8 * packet_check_size);
    return bits.failed ? 0 : static_cast<std::size_t>(bits.at / 8);
  }

  std::uint32_t keyframes_[2] = {};
  SendOptions options_;
  bool with_transform_ = false;
  bool is_open_ = false;  ///< A frame has begun that has no step yet.
};

}  // namespace
}  // namespace network

Status start_sending(Character& character, const SendOptions& options) noexcept {
  CharacterData& data = CharacterData::of(character);
  LISSOM_TRY(data.crowd().check_between_frames("start_sending"));
  auto* sender = create_object<network::Sender>(data.crowd().allocator, options);
  if (sender == nullptr) return out_of_memory();
  return sender->attach(data);
}

Result<std::size_t> write_packet(Character& character, std::uint32_t acknowledged,
                                 std::span<std::byte> out) noexcept {
  const StandardFloatMode mode;
  LISSOM_LET(stream, network::Stream::of(character, network::Stream::Role::sender, "write_packet"));
  return static_cast<network::Sender*>(stream)->write(CharacterData::of(character), acknowledged, out);
}

}  // namespace lissom
