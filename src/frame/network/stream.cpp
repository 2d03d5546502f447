#include "frame/network/stream.hpp"

#include <bit>
#include <cstring>

#include "base/hash.hpp"
#include "base/try.hpp"

namespace lissom::network {
namespace {

/// For each of the parameters' values: its last change, the change in that, and so on, then a spare word.
constexpr int trend_orders = 4, trend_words = trend_orders + 1;
constexpr std::size_t smallest_log = 8192, most_packet_overhead = 16;

}  // namespace

std::uint32_t packet_check(const GraphData& graph, std::uint32_t first_frame,
                           std::span<const std::byte> bytes) noexcept {
  return static_cast<std::uint32_t>(hash_items(bytes, graph.fingerprint + first_frame)) & 0xFFFFFF;
}

Result<Stream*> Stream::of(Character& character, Role role, std::string_view call) noexcept {
  CharacterData& data = CharacterData::of(character);
  LISSOM_TRY(data.crowd().check_between_frames(call));
  auto* stream = static_cast<Stream*>(data.replica);
  if (stream != nullptr && (role == Role::any || role == stream->role_)) return stream;
  return Error(ErrorCode::bad_argument, call, " needs ",
               role == Role::sender     ? "start_sending"
               : role == Role::receiver ? "start_receiving"
                                        : "start_sending or start_receiving",
               " first, and again after a reload");
}

Status Stream::allocate(CharacterData& character) noexcept {
  const Allocator& allocator = character.crowd().allocator;
  LISSOM_LET(words, count_words(character));
  LISSOM_LET(memory, CharacterMemory::create(character.memory.graph, {}, 0, allocator));
  predictor_.memory = std::move(memory);
  words_ = words;
  all_words_ = words + trend_words * graph().value_count;
  const std::size_t log_at =
      slot_count * all_words_ * sizeof(Word) + OpenSpans::size(graph()) + graph().value_count;
  const std::size_t log_size = std::bit_ceil(math::max(2 * max_patch_size(all_words_) + 2, smallest_log));
  memory_ = Buffer::zeroed(allocator, log_at + log_size);
  if (!memory_) return out_of_memory();
  log_ = {.bytes = memory_.at(log_at), .byte_mask = log_size - 1};
  size_in_memory += memory_.size() + predictor_.memory.buffer.size();
  gather(predictor_, false, 0, state(initial));
  copy(initial, newest);
  return {};
}

Status Stream::attach(CharacterData& character) noexcept {
  Status status = allocate(character);
  if (!status) {
    destroy(character.crowd().allocator);
    return status;
  }
  if (character.replica != nullptr) static_cast<Stream*>(character.replica)->detach(character);
  character.set_replica(this);
  return {};
}

std::uint32_t Stream::state_check() const noexcept {
  return static_cast<std::uint32_t>(hash_bytes(state(working), all_words_ * sizeof(Word))) & 0xFFFF;
}

void Stream::copy(Slot from, Slot to) const noexcept {
  std::memcpy(state(to), state(from), all_words_ * sizeof(Word));
}

void Stream::code_inputs(Bits& bits, Word* words, const Word* wanted) const noexcept {
  const std::size_t count = graph().value_count;
  for (std::size_t i = 0; i < count; ++i) {
    Word* trend = words + words_ + i * trend_words;
    Word guess = trend[trend_orders] = words[i];
    if (trend[0] == 0 || trend[1] == trend[0]) continue;
    // It has changed in both of the last two frames. The polynomial that would have come nearest to its last
    // value is taken on, and is expected to be out by as much again.
    int expected = width_of(trend[0]);
    for (int order = 1; order < trend_orders; ++order) {
      guess += trend[order - 1];
      if (width_of(trend[order]) + 1 >= expected) continue;
      expected = width_of(trend[order]);
      words[i] = guess;
    }
    if (wanted != nullptr) {
      const int width = width_of(wanted[i] - words[i]), more = width - expected;
      bits.put_count(more > 0 ? 2 * more - 1 : -2 * more);
      if (width > 0) bits.put_difference(wanted[i] - words[i], width);
      words[i] = wanted[i];
    } else {
      const auto code = static_cast<int>(bits.get_count() & 0xFF);
      const int width = math::min(expected + (code % 2 != 0 ? (code + 1) / 2 : -code / 2), 32);
      if (width > 0) words[i] += bits.get_difference(width);
    }
  }
  if (wanted != nullptr) {
    write_patch(bits, words, wanted, words_);
    std::memcpy(words, wanted, words_ * sizeof(Word));
  } else {
    read_patch(bits, words, words_);
  }
  for (std::size_t i = 0; i < count; ++i) {
    Word* trend = words + words_ + i * trend_words;
    Word change = words[i] - std::exchange(trend[trend_orders], 0);
    for (int order = 0; order < trend_orders; ++order) change -= std::exchange(trend[order], change);
  }
}

void Stream::load(const Word* words) noexcept {
  std::memcpy(predictor_.memory.state, graph().initial_state.data(), graph().initial_state.size());
  predictor_.state = {};
  predictor_.uses = {};
  predictor_.state.inputs.change_surroundings().transform = head_in(graph(), words).transform;
  scatter(words, predictor_);
}

void Stream::predict(Worker& worker, float dt, Word* words) noexcept {
  begin_frame(predictor_, worker, dt, {.poses = false});
  worker.update(predictor_);
  finish_frame(predictor_);
  gather(predictor_, head_in(graph(), words).has_transform != 0, dt, words);
}

ReplicationStatus Stream::common_status() noexcept {
  load(state(newest));
  return {.hash = hash_of(predictor_),
          .newest = newest_frame_,
          .max_packet_size = static_cast<std::uint32_t>(max_patch_size(all_words_) + most_packet_overhead)};
}

}  // namespace lissom::network
