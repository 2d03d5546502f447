#pragma once
// What a sender and a receiver share. Updates give the same bits everywhere, so each side can work out a
// frame's state from the one before, and only what it could not have known is sent. A frame's step is:
//
//   errors     of the parameters that are on the move, against where their trends would take them
//   a patch    to the state that goes into the frame: its step of time, other parameters, and commands
//   (both sides now update a private character, the predictor)
//   a bit      whether it has come to the real state and events, as it nearly always has; and if not:
//   a bit      whether its events were the real ones, and if not, one for whether there were any real ones
//   a patch    to the real state
//
// A packet is:
//
//   a bit      whether it stands alone
//   a frame    that it starts from: in full if it stands alone, and otherwise its low 8 bits
//   a count    of steps
//   a patch    from the graph's first state to that frame's, if it stands alone
//   the steps, and zeros up to a whole byte
//   2 bytes    a check of the last frame's state
//   3 bytes    a check of the graph, the frame and all the bytes before
#include "frame/data/replica.hpp"
#include "frame/network/gameplay_state.hpp"
#include "frame/steps/steps.hpp"
#include "lissom/network.hpp"

namespace lissom::network {

/// A packet has fewer steps than this.
inline constexpr std::uint32_t history_frames = 128;
/// In seconds. A longer frame is sent as its result.
inline constexpr float longest_frame = 10;
inline constexpr std::size_t state_check_size = 2, packet_check_size = 3;

/// Of a packet up to its last check.
std::uint32_t packet_check(const GraphData& graph, std::uint32_t first_frame,
                           std::span<const std::byte> bytes) noexcept;

class Stream : public Replica {
 public:
  enum class Role : std::uint8_t { any, sender, receiver };
  /// The character's stream, between frames. `call` is for the error.
  static Result<Stream*> of(Character& character, Role role, std::string_view call) noexcept;

  explicit Stream(Role role) noexcept : role_(role) {}
  /// Makes this the character's replica. If that fails, it destroys itself.
  Status attach(CharacterData& character) noexcept;
  Status move_to(CharacterData& character, const Graph& next) noexcept override;
  /// Comes before the character plays on by itself.
  virtual void detach(CharacterData& character) noexcept = 0;
  virtual ReplicationStatus status(CharacterData& character) noexcept = 0;
  /// Of the state that was last worked on. Fuzzers forge packets with it.
  std::uint32_t state_check() const noexcept;

 protected:
  /// Each is a gameplay state, followed by the trends of its parameters.
  enum Slot : std::uint8_t {
    initial,
    newest,
    working,
    before_frame,
    first_kept,  ///< A sender's two keyframes; a receiver's state as played, and a spare.
    second_kept,
    slot_count
  };
  ~Stream() = default;

  const GraphData& graph() const noexcept { return predictor_.graph(); }
  Word* state(Slot slot) const noexcept { return memory_.at<Word>() + slot * all_words_; }
  void copy(Slot from, Slot to) const noexcept;
  /// Zeroed room for the OpenSpans, and then for a play of each montage group.
  std::byte* spare() const noexcept { return reinterpret_cast<std::byte*>(state(slot_count)); }
  static std::size_t spare_size(const GraphData& graph) noexcept {
    return OpenSpans::size(graph) + graph.group_count * sizeof(Interruption);
  }
  /// For each group, the play whose end a receiver's host is waiting for; its number is 0 if there is none.
  std::span<Interruption> told_plays(const GraphData& graph) const noexcept {
    return {reinterpret_cast<Interruption*>(spare() + OpenSpans::size(graph)), graph.group_count};
  }
  /// For each of the parameters' values, whether the sender's is ignored.
  std::byte* is_local() const noexcept { return spare() + spare_size(graph()); }
  /// Whether packets are the same for that graph as for this one.
  bool suits(const Graph& other) const noexcept {
    return memory_ && graph().fingerprint == other.fingerprint();
  }
  std::uint64_t log_bits() const noexcept { return 8 * (std::uint64_t{log_.byte_mask} + 1); }

  /// Brings `words` to the state that goes into the next frame. It writes the way to `wanted`, or reads it if
  /// that is null.
  void code_inputs(Bits& bits, Word* words, const Word* wanted) const noexcept;
  /// Gives the predictor that state and nothing else, so that both sides' predictors are alike.
  void load(const Word* words) noexcept;
  /// Updates the predictor, which has just loaded `words`, and takes the result.
  void predict(Worker& worker, float dt, Word* words) noexcept;
  /// With the hash of the newest state.
  ReplicationStatus common_status() noexcept;

  CharacterData predictor_;
  std::size_t words_ = 0, all_words_ = 0;  ///< Without the trends, and with them.
  Bits log_;                               ///< A ring of steps, at the end of the newest.
  std::uint32_t first_frame_ = 0, newest_frame_ = 0;
  /// For recent frames, the bits that the steps from `first_frame_` up to there have taken.
  std::uint64_t ends_[history_frames] = {};
  bool has_state_ = false;  ///< `newest` holds a frame of the sender's, in this graph.

 private:
  /// Lays the stream out for the predictor's graph, with no frames. `old` is the graph that it had, if any.
  Status lay_out(const Allocator& allocator, const GraphData* old) noexcept;

  Buffer memory_;
  Role role_;
};

}  // namespace lissom::network
