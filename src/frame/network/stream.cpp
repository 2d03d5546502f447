#include "frame/network/stream.hpp"

#include <algorithm>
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
               " first");
}

Status Stream::lay_out(const Allocator& allocator, const GraphData* old) noexcept {
  LISSOM_LET(words, count_words(predictor_));
  const std::size_t all_words = words + trend_words * graph().value_count;
  const std::size_t local_at = slot_count * all_words * sizeof(Word) + spare_size(graph());
  const std::size_t log_at = local_at + graph().value_count;
  const std::size_t log_size = std::bit_ceil(math::max(2 * max_patch_size(all_words) + 2, smallest_log));
  Buffer memory = Buffer::zeroed(allocator, log_at + log_size);
  if (!memory) return out_of_memory();
  for (std::size_t i = 0; old != nullptr && i < old->parameters.size(); ++i) {
    const std::uint32_t kept = graph().parameter_names.find(old->parameter_names[i]);
    if (kept == NameTable::absent || old->parameters.items()[i].value_count() == 0) continue;
    std::fill_n(memory.at(local_at + graph().parameter_slots.items()[kept]),
                graph().parameters.items()[kept].value_count(),
                spare()[spare_size(*old) + old->parameter_slots.items()[i]]);
  }
  auto* plays = reinterpret_cast<Interruption*>(memory.at(local_at)) - graph().group_count;
  for (std::size_t i = 0; old != nullptr && i < old->group_count && i < graph().group_count; ++i) {
    const Interruption told = told_plays(*old)[i];
    const std::uint32_t kept =
        told.play != 0 ? graph().montage_names.find(old->montage_names[told.montage]) : NameTable::absent;
    if (kept != NameTable::absent) plays[i] = {static_cast<std::uint16_t>(kept), told.play};
  }
  memory_ = std::move(memory);
  words_ = words;
  all_words_ = all_words;
  log_ = {.bytes = memory_.at(log_at), .byte_mask = log_size - 1};
  std::fill_n(ends_, history_frames, 0);
  has_state_ = false;
  predictor_.state = {};
  gather(predictor_, false, 0, state(initial));
  copy(initial, newest);
  return {};
}

Status Stream::move_to(CharacterData& character, const Graph& next) noexcept {
  const Allocator& allocator = character.crowd().allocator;
  LISSOM_LET(memory, CharacterMemory::create(next, {}, 0, allocator));
  const std::size_t own_size = size_in_memory - memory_.size() - predictor_.memory.buffer.size();
  const bool goes_on = suits(next);
  std::swap(predictor_.memory, memory);
  const Status status = goes_on ? Status() : lay_out(allocator, memory_ ? &memory.graph.data() : nullptr);
  if (!status) std::swap(predictor_.memory, memory);
  size_in_memory = own_size + memory_.size() + predictor_.memory.buffer.size();
  return status;
}

Status Stream::attach(CharacterData& character) noexcept {
  Status status = move_to(character, character.memory.graph);
  if (!status) {
    destroy(character.crowd().allocator);
    return status;
  }
  if (character.replica != nullptr) static_cast<Stream*>(character.replica)->detach(character);
  character.set_replica(this);
  start(character);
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
