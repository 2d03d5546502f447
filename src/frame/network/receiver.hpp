#pragma once
// Checks packets and queues their steps (reading.cpp), and plays those on a character (playback.cpp).
#include "frame/network/stream.hpp"
#include "frame/network/transform_smoother.hpp"

namespace lissom::network {

class Receiver final : public Stream {
 public:
  explicit Receiver(const ReceiveOptions& options) noexcept : Stream(Role::receiver), options_(options) {
    size_in_memory = sizeof *this;
  }
  void destroy(const Allocator& allocator) noexcept override { destroy_object(allocator, this); }
  ReplicationStatus status(CharacterData& character) noexcept override;
  Result<std::uint32_t> read(Worker& worker, std::span<const std::byte> packet) noexcept;

  void leave_graph(CharacterData& character, Worker& worker, const Graph& next,
                   PendingEvents& unplayed) noexcept override;
  void start(const CharacterData& character) noexcept override;
  void detach(CharacterData& character) noexcept override;
  void begin(CharacterData& character, Worker& worker, float dt, bool replayed) noexcept override;
  Status restore(CharacterData& character, float blend) noexcept;
  using Stream::is_local;

 private:
  static constexpr Slot played = first_kept;

  /// Loads the predictor. False if the state is not one that a character can have.
  bool load_checked(const Word* words) noexcept;
  /// What the sender's events were in a step.
  enum class Fired : std::uint8_t { as_predicted, nothing, unknown };
  /// Reads the end of a step.
  Fired read_outcome(Bits& bits, Word* words) const noexcept;
  /// Playback goes on from that state, with an empty queue.
  void jump_to(Slot slot, std::uint32_t frame) noexcept;
  /// Keeps playback about `delay` behind the packets.
  void steer_clock() noexcept;

  void play(CharacterData& character, Worker& worker, float dt) noexcept;
  /// Moves `played` on by a frame, and hands out its events. False if they must wait for the next frame's
  /// list.
  bool play_step(CharacterData& character, Worker& worker, float dt) noexcept;
  /// Fires the events that bring the spans and montages which the host knows of in line with the predictor's.
  /// False if there was no room for that.
  bool reconcile(EventList& events) noexcept;
  bool reconcile_spans(EventList& events) noexcept;
  /// Takes the host to know of that character's spans, and perhaps of its montages.
  void note_told(const CharacterData& character, bool with_plays) noexcept;
  OpenSpans& told_spans() const noexcept { return *reinterpret_cast<OpenSpans*>(spare()); }
  /// Has the character's own updates end the spans that the host knows of.
  void hand_over_spans(CharacterData& character) noexcept;
  /// Gives the character the state in `before_frame`.
  void take(CharacterData& character) noexcept;
  /// Sets the transform that the character is shown with in this frame.
  void place(CharacterData& character, float dt) noexcept;

  ReceiveOptions options_;
  TransformSmoother smoother_;
  /// Where the played frame left the sender. `played` may hold what the game set after that.
  WorldTransform ended_at_;
  std::uint64_t played_bit_ = 0;  ///< Where the next step starts in the log.
  std::uint32_t played_frame_ = 0;
  double queued_ = 0;           ///< The seconds of the steps that have yet to be played.
  double lead_ = 0;             ///< The seconds by which the character is past the end of `played_frame_`.
  double drift_ = 0;            ///< The mean by which packets find more than `delay` left to play.
  std::uint64_t expected_ = 0;  ///< The character's hash, if it has played the last step as the sender did.
  bool has_started_ = false;
  bool has_jumped_ = false;  ///< The character has yet to take `played`.
  bool has_gap_ = false;     ///< That jump skips frames, and the host has yet to be told.
  bool is_adrift_ = false;   ///< It may be far from the next state that it takes.
  bool gets_up_ = false;     ///< The next state that it takes cuts to a get-up, which has to be blended.
};

}  // namespace lissom::network
