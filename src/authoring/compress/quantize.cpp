#include "authoring/compress/quantize.hpp"

#include <algorithm>
#include <cstring>
#include <queue>

namespace lissom::compression {
namespace {

/// The word of that width with the finest step that reaches from `low` to `high`.
LaneWord word_for(float low, float high, std::uint32_t width, int unit) {
  const double to_word = LaneWord::power_of_two(31 - unit);
  const auto rounded_down = [&](double value, std::uint32_t low_bits, double grid) {
    const double steps = std::floor((value * to_word - low_bits) / grid);
    const double kept = math::clamp(steps * grid, -0x1p31, 0x1p31 - grid);
    return LaneWord{static_cast<std::uint32_t>(static_cast<std::int32_t>(kept)) | low_bits};
  };
  if (width == 0) return rounded_down((double{low} + high) / 2 + 16 / to_word, 0, 32);
  const double levels = 1U << width;
  const auto least_step = static_cast<float>((double{high} - low) / levels);
  const std::int32_t first = (std::bit_cast<std::int32_t>(least_step) >> 19) - (unit + 65) * 16;
  for (std::uint32_t code = math::clamp<std::int32_t>(first, 0, LaneWord::step_codes - 1);; ++code) {
    const double step = LaneWord{code << 5}.step(unit);
    const LaneWord word = rounded_down(low + step / 2, code << 5 | width, 0x1p15);
    if (word.offset(unit) + (levels - 0.5) * step >= high || code + 1 == LaneWord::step_codes) return word;
  }
}

/// One lane over one segment.
struct Span {
  Lane lane;
  float low = 0, high = 0;
  float lever = 0;
  LaneWord word;
  float step = 0, offset = 0;

  void set_width(std::uint32_t width) {
    word = word_for(low, high, width, lane.unit);
    step = word.step(lane.unit);
    offset = word.offset(lane.unit);
  }
  /// About how far rounding to that width moves things.
  float harm(std::uint32_t width) const {
    return (high - low) * lever * LaneWord::power_of_two(-1 - static_cast<int>(width));
  }
  std::uint32_t code(float value) const {
    const double most = (1U << word.width()) - 1;
    return static_cast<std::uint32_t>(math::clamp((double{value} - offset) / step + 0.5, 0.0, most));
  }
  float rounded(float value) const { return static_cast<float>(code(value)) * step + offset; }
};

class Quantizer {
 public:
  explicit Quantizer(const Plan& plan) : plan_(plan), lanes_of_(plan.rig.size()) {
    std::size_t trial_cost = 0;
    for (std::size_t i = 0; i < plan.lanes.size(); ++i) {
      const std::size_t bone = plan.lanes[i].bone;
      lanes_of_[bone].push_back(i);
      for (std::size_t up = bone; up != Rig::no_parent; up = plan.rig.joints[up].parent) ++trial_cost;
      trial_cost += plan.rig.joints[bone].end - bone;
    }
    // Trying lanes one by one takes time with the square of a chain's length.
    one_by_one_ = trial_cost <= 100 * plan.lanes.size() + 4 * plan.rig.size();
  }

  PackedSegment run(std::size_t first, std::size_t count, float limit) {
    prepare(first, count);
    limit_ = limit;
    if (!spans_.empty()) {
      if (one_by_one_) measure_levers();
      share_evenly();
      if (one_by_one_) narrow_one_by_one();
    }
    return pack();
  }

 private:
  void prepare(std::size_t first, std::size_t count) {
    first_ = first;
    meters_.resize(count, Meter(plan_.rig));
    std::vector<Transform> pose(plan_.rig.size());
    for (std::size_t i = 0; i < count; ++i) {
      plan_.frames.get(first + i, pose);
      meters_[i].set_exact(pose);
    }
    spans_.clear();
    for (const Lane& lane : plan_.lanes) {
      Span span{lane, plan_.value(lane, first), plan_.value(lane, first), plan_.lever(lane)};
      for (std::size_t i = 1; i < count; ++i) {
        span.low = math::min(span.low, plan_.value(lane, first + i));
        span.high = math::max(span.high, plan_.value(lane, first + i));
      }
      spans_.push_back(span);
    }
    for (std::size_t bone = 0; bone < pose.size(); ++bone) {
      for (std::size_t i = 0; i < count && lanes_of_[bone].empty(); ++i)
        meters_[i].set_lossy(bone, plan_.bones[bone].constant);
    }
  }

  /// A bone's transform, with each of its lanes' values passed through `change`.
  template <class Change>
  Transform rebuilt(std::size_t bone, std::size_t frame, const Change& change) const {
    Transform local = plan_.bones[bone].constant;
    float point[3] = {};
    for (const std::size_t index : lanes_of_[bone]) {
      const Span& span = spans_[index];
      const float value = change(span, plan_.value(span.lane, first_ + frame));
      (span.lane.rotation ? point[span.lane.index] : component(local, span.lane.index)) = value;
    }
    if (plan_.bones[bone].rotates) {
      const Vec3 p{point[0], point[1], point[2]};
      local.rotation = normalized(Quat{p.x, p.y, p.z, (1 - dot(p, p)) / 2});
    }
    return local;
  }

  void decode(std::size_t bone, std::size_t frame) {
    meters_[frame].set_lossy(
        bone, rebuilt(bone, frame, [](const Span& span, float value) { return span.rounded(value); }));
  }

  /// Nudges each lane in a few frames to see how far things really move: a twist moves less than a swing.
  void measure_levers() {
    std::vector<float> found(spans_.size());
    std::vector<Transform> pose(plan_.rig.size());
    const float nudge = 64 * limit_;
    for (std::size_t frame = 0; frame < meters_.size(); frame += (meters_.size() + 3) / 4) {
      Meter meter = meters_[frame];
      plan_.frames.get(first_ + frame, pose);
      meter.set_lossy(pose);
      for (std::size_t i = 0; i < spans_.size(); ++i) {
        const Span& nudged = spans_[i];
        if (!(nudged.lever > 1e-20F)) continue;
        const std::size_t bone = nudged.lane.bone;
        const float amount = math::min(nudge / nudged.lever, nudged.lane.rotation ? 0.1F : 1e6F);
        meter.set_lossy(bone, rebuilt(bone, frame, [&](const Span& span, float value) {
                          return &span == &nudged ? value + amount : value;
                        }));
        found[i] = math::max(found[i], meter.error_below(bone) / amount);
        meter.set_lossy(bone, pose[bone]);
      }
    }
    for (std::size_t i = 0; i < spans_.size(); ++i)
      spans_[i].lever = math::clamp(found[i], spans_[i].lever / 32, spans_[i].lever);
  }

  void allow_each(float harm) {
    for (Span& span : spans_) {
      std::uint32_t width = fewest_bits(span);
      while (width < LaneWord::max_width && span.harm(width) > harm) ++width;
      span.set_width(width);
    }
  }

  /// A lane that moves nothing in this clip, such as one under a bone of no size, may do so in a blend.
  static std::uint32_t fewest_bits(const Span& span) {
    std::uint32_t width = 0;
    const float coarsest = span.lane.rotation || span.lever == 0 ? 0.005F : span.high - span.low;
    while (width < 12 && (span.high - span.low) * LaneWord::power_of_two(-static_cast<int>(width)) > coarsest)
      ++width;
    return width;
  }

  /// The worst error, or the first that is found over `limit`.
  float decode_all(float limit) {
    float worst = 0;
    for (std::size_t frame = 0; frame < meters_.size() && worst <= limit; ++frame) {
      for (std::size_t bone = 0; bone < lanes_of_.size(); ++bone) {
        if (!lanes_of_[bone].empty()) decode(bone, frame);
      }
      worst = meters_[frame].error(std::isinf(limit) ? worst : limit);
    }
    return worst;
  }

  /// Finds the most harm that every lane may do at once.
  void share_evenly() {
    const float aim = one_by_one_ ? 0.8F : 1, ratio = 0.75F;
    float harm = limit_ * last_share_ / ratio;
    for (int attempt = 0; attempt < 64; ++attempt, harm *= ratio) {
      allow_each(harm);
      last_share_ = math::min(harm / limit_, 1.0F);
      if (decode_all(limit_ * aim) <= limit_ * aim) return;
      if (attempt != 8) continue;
      // Floats may be too coarse for the limit, far from the origin; then it gives way to what can be had.
      allow_each(-1);
      const float reachable = 2 * decode_all(std::numeric_limits<float>::infinity());
      if (reachable > limit_) harm = limit_ = reachable;
    }
    allow_each(-1);
    decode_all(std::numeric_limits<float>::infinity());
    last_share_ = first_share;
  }

  bool try_width(Span& span, std::uint32_t width) {
    const Span before = span;
    span.set_width(width);
    std::size_t tried = 0;
    bool fits = true;
    for (; tried < meters_.size() && fits; ++tried) {
      decode(span.lane.bone, tried);
      fits = meters_[tried].error_below(span.lane.bone, limit_) <= limit_;
    }
    if (fits) return true;
    span = before;
    while (tried > 0) decode(span.lane.bone, --tried);
    return false;
  }

  /// Takes a bit from the lane where that does least harm, again and again, until none can spare one.
  void narrow_one_by_one() {
    using Entry = std::pair<float, std::size_t>;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
    const auto offer = [&](std::size_t i) {
      const std::uint32_t width = spans_[i].word.width();
      if (width > fewest_bits(spans_[i])) queue.emplace(spans_[i].harm(width - 1), i);
    };
    for (std::size_t i = 0; i < spans_.size(); ++i) offer(i);
    while (!queue.empty()) {
      const std::size_t i = queue.top().second;
      queue.pop();
      if (try_width(spans_[i], spans_[i].word.width() - 1)) offer(i);
    }
  }

  PackedSegment pack() const {
    std::vector<std::uint32_t> starts;
    std::uint32_t bit = 0;
    const auto add_row = [&](std::size_t lanes) {
      for (std::size_t lane = 0; lane < lanes; ++lane) {
        if (lane == row_lanes / 2) bit = (bit + 7) / 8 * 8;
        starts.push_back(std::exchange(bit, bit + spans_[starts.size()].word.width()));
      }
    };
    for (std::size_t row = 0; row < 3 * plan_.rotation_blocks.size(); ++row)
      add_row(plan_.rotation_blocks[row / 3].lanes);
    for (const VectorBlock& block : plan_.vector_blocks) add_row(block.lanes);

    PackedSegment packed{{}, (bit + 7) / 8};
    const std::size_t words = spans_.size() * sizeof(LaneWord);
    packed.bytes.resize((words + meters_.size() * packed.frame_size + 3) / 4 * 4);
    for (std::size_t i = 0; i < spans_.size(); ++i) {
      std::memcpy(&packed.bytes[i * sizeof(LaneWord)], &spans_[i].word, sizeof(LaneWord));
      for (std::size_t frame = 0; frame < meters_.size(); ++frame) {
        std::size_t at = words + frame * packed.frame_size + starts[i] / 8;
        std::uint32_t code = spans_[i].code(plan_.value(spans_[i].lane, first_ + frame)) << starts[i] % 8;
        for (; code != 0; code >>= 8) packed.bytes[at++] |= static_cast<std::byte>(code);
      }
    }
    return packed;
  }

  static constexpr float first_share = 0.25F;

  const Plan& plan_;
  std::vector<std::vector<std::size_t>> lanes_of_;
  bool one_by_one_ = false;
  float limit_ = 0, last_share_ = first_share;
  std::size_t first_ = 0;
  std::vector<Meter> meters_;  ///< One for each frame of the segment.
  std::vector<Span> spans_;
};

}  // namespace

std::vector<PackedSegment> quantize(const Plan& plan, float limit, const Progress& progress) {
  Quantizer quantizer(plan);
  std::vector<PackedSegment> segments;
  for (std::size_t first = 0; first + 1 < plan.frames.size(); first += plan.segment_span) {
    progress(static_cast<double>(first) / static_cast<double>(plan.frames.size()));
    segments.push_back(
        quantizer.run(first, std::min(plan.segment_span + 1, plan.frames.size() - first), limit));
  }
  return segments;
}

}  // namespace lissom::compression
