#include "authoring/import/fbx/curve.hpp"

#include <algorithm>
#include <bit>

#include "base/try.hpp"

namespace lissom::fbx {
namespace {

/// The bits of KeyAttrFlags, by the FBX SDK's FbxAnimCurveDef.
enum Flag : std::uint32_t {
  constant = 0x2,
  cubic = 0x8,
  constant_next = 0x100,
  tcb = 0x200,
  user = 0x400,
  clamped = 0x1000,
  time_independent = 0x2000,
  no_overshoot = 0x4000,
  weighted_out = 0x1000000,
  weighted_next_in = 0x2000000,
};

/// What a run of keys shares. The data is the out slope, the next key's in slope, and two packed weights; for
/// automatic tangents the slopes are biases, and for TCB the three are tension, continuity and bias.
struct Attributes {
  std::uint32_t flags = 0;
  float data[3] = {};
};

Result<std::vector<Attributes>> read_attributes(Document& document, const Record& record, std::size_t keys) {
  LISSOM_LET(flags, document.array<std::int64_t>(record.child("KeyAttrFlags")));
  LISSOM_LET(runs, document.array<std::int64_t>(record.child("KeyAttrRefCount")));
  const Record& data_record = record.child("KeyAttrDataFloat");
  LISSOM_LET(data, document.array<double>(data_record));
  // Since 7.2, text files write these floats' bits as integers.
  const bool as_bits = document.is_binary() ? data_record[0].element == 'i' : document.version() >= 7200;
  std::vector<Attributes> all;
  all.reserve(keys);
  for (std::size_t run = 0; run < flags.size(); ++run) {
    Attributes attributes{static_cast<std::uint32_t>(flags[run])};
    for (std::size_t i = 0; i < 3 && 4 * run + i < data.size(); ++i) {
      const double number = data[4 * run + i];
      attributes.data[i] = as_bits && number == std::floor(number)
                               ? std::bit_cast<float>(static_cast<std::uint32_t>(to_integer(number)))
                               : static_cast<float>(number);
    }
    for (std::int64_t left = run < runs.size() ? runs[run] : 1; left > 0 && all.size() < keys; --left)
      all.push_back(attributes);
  }
  all.resize(keys, all.empty() ? Attributes{} : all.back());
  return all;
}

/// The straight line from one key to the next; of no length at a curve's end.
struct Chord {
  double seconds = 0, rise = 0;

  Chord() = default;
  Chord(const Curve::Key& from, const Curve::Key& to)
      : seconds(to.time - from.time), rise(to.value - from.value) {}
  bool exists() const { return seconds > 0; }
  double slope() const { return exists() ? rise / seconds : 0; }
};

/// The slope that the file leaves to its reader.
double automatic_slope(const Curve::Key& key, Chord in, Chord out, std::uint32_t flags, double bias_percent) {
  const auto flat = [](Chord chord) { return chord.exists() && chord.rise == 0; };
  if ((flags & clamped) && (flat(in) || flat(out))) return 0;
  // MotionBuilder stores steep handles as a bias beyond 500, which adds to the slope outright.
  const double excess = flags & time_independent ? 0 : std::max(std::fabs(bias_percent) / 100 - 5, 0.0),
               boost = 40 * excess * excess;
  if (!in.exists() || !out.exists())
    return flags & no_overshoot ? 0 : in.slope() + out.slope() + std::copysign(boost, bias_percent);
  const double seconds = in.seconds + out.seconds;
  double slope = (in.rise + out.rise) / seconds;
  if (!(flags & time_independent)) {
    const double parabola = (in.slope() * out.seconds + out.slope() * in.seconds) / seconds;
    slope = (slope + parabola) / 2;
    const double pull = (bias_percent > 0 ? out : in).slope() - slope;
    slope += pull * std::fabs(bias_percent) / 100 +
             std::copysign(boost, std::fabs(pull) > 1e-5 ? pull : bias_percent);
  }
  if (!(flags & no_overshoot)) return slope;
  if (!(in.rise * slope > 0 && out.rise * slope > 0 && key.in.weight > 0 && key.out.weight > 0)) return 0;
  const double steepest =
      std::min(std::fabs(in.slope()) / key.in.weight, std::fabs(out.slope()) / key.out.weight);
  return math::clamp(slope, -steepest, steepest);
}

/// Sets a key's shape and tangents, and the in tangent of the next as far as this key has a say in it.
void shape_key(std::span<Curve::Key> keys, std::size_t index, const Attributes& attributes) {
  Curve::Key& key = keys[index];
  const bool last = index + 1 == keys.size();
  const Chord in = index == 0 ? Chord() : Chord(keys[index - 1], key),
              out = last ? Chord() : Chord(key, keys[index + 1]);
  const auto& [flags, data] = attributes;
  Curve::Tangent unused;
  Curve::Tangent& next = last ? unused : keys[index + 1].in;
  if (flags & constant) {
    key.shape = flags & constant_next ? Curve::Shape::hold_next : Curve::Shape::hold;
    return;
  }
  if (!(flags & cubic)) {
    key.out.slope = next.slope = out.slope();
    return;
  }
  key.shape = Curve::Shape::cubic;
  if (flags & tcb) {
    const double scale = (1.0 - data[0]) * (in.exists() && out.exists() ? 0.5 : 1);
    const double behind = scale * (1.0 + data[2]) * in.slope(), ahead = scale * (1.0 - data[2]) * out.slope();
    key.in.slope = behind + ahead + data[1] * (ahead - behind);
    key.out.slope = behind + ahead - data[1] * (ahead - behind);
    return;
  }
  const auto weights = std::bit_cast<std::uint32_t>(data[2]);
  if (flags & weighted_out) key.out.weight = std::min((weights & 0xFFFF) / 1e4, 1.0);
  if (flags & weighted_next_in) next.weight = std::min((weights >> 16) / 1e4, 1.0);
  next.slope = data[1];
  if (flags & user) {
    key.out.slope = data[0];
    return;
  }
  key.in.slope = automatic_slope(key, in, out, flags, -key.in.slope);
  key.out.slope = automatic_slope(key, in, out, flags, data[0]);
}

Curve::Beyond read_beyond(const Record& record) {
  const Value& type = record.child("Type")[0];
  const char mode = type.bytes.empty() ? static_cast<char>(type.integer) : type.bytes[0];
  const Record& repetition = record.child("Repetition");
  const double repeats = repetition && repetition[0].number >= 0 ? repetition[0].number : INFINITY;
  const bool repeating = (mode == 'R' || mode == 'M' || mode == 'A') && repeats >= 1;
  return repeating || mode == 'K' ? Curve::Beyond{mode, repeats} : Curve::Beyond{};
}

double bezier(double start, double first, double second, double end, double t) {
  const double s = 1 - t;
  return s * s * (s * start + 3 * t * first) + t * t * (3 * s * second + t * end);
}

double between(const Curve::Key& from, const Curve::Key& to, double time) {
  if (from.shape == Curve::Shape::hold || time == from.time) return from.value;
  if (from.shape == Curve::Shape::hold_next) return to.value;
  const double seconds = to.time - from.time;
  double t = (time - from.time) / seconds;
  if (from.shape == Curve::Shape::linear) return from.value + (to.value - from.value) * t;
  if (from.out.weight != 1.0 / 3 || to.in.weight != 1.0 / 3) {
    // Weighted handles bend time too, and it only ever rises.
    const double share = t;
    t = 0.5;
    for (int bit = 2; bit < 36; ++bit) {
      const double step = 1.0 / static_cast<double>(std::uint64_t{1} << bit);
      t += bezier(0, from.out.weight, 1 - to.in.weight, 1, t) < share ? step : -step;
    }
  }
  return bezier(from.value, from.value + from.out.slope * from.out.weight * seconds,
                to.value - to.in.slope * to.in.weight * seconds, to.value, t);
}

double within(std::span<const Curve::Key> keys, double time) {
  const auto next = std::ranges::upper_bound(keys, time, {}, &Curve::Key::time);
  if (next == keys.begin()) return next->value;
  return next == keys.end() ? keys.back().value : between(next[-1], *next, time);
}

}  // namespace

Result<Curve> Curve::read(Scene& scene, const Object& object) {
  Document& document = scene.document;
  const Record& record = object.record;
  LISSOM_LET(times, document.array<double>(record.child("KeyTime")));
  LISSOM_LET(values, document.array<double>(record.child("KeyValueFloat")));
  if (times.size() != values.size())
    return document.fault(record.place, "a curve has ", times.size(), " times but ", values.size(),
                          " values");
  LISSOM_TRY(document.placed(record.place, document.budget().take_bytes(times.size(), 16, "a curve")));
  LISSOM_LET(attributes, read_attributes(document, record, times.size()));
  Curve curve{.before = read_beyond(record.child("Pre-Extrapolation")),
              .after = read_beyond(record.child("Post-Extrapolation"))};
  curve.keys.reserve(times.size());
  for (std::size_t i = 0; i < times.size(); ++i) {
    if (!(std::fabs(times[i]) < 1e19 && std::fabs(values[i]) < 1e30))
      return document.fault(record.place, "key ", i, " of a curve is NaN or infinite");
    if (i > 0 && times[i] < times[i - 1])
      return document.fault(record.place, "key ", i, " of a curve is earlier than the key before it");
    // Rounded as a binary file has it, so that both forms of a file give the same clip.
    curve.keys.push_back({times[i] / scene.ticks_per_second, static_cast<float>(values[i])});
  }
  for (std::size_t i = 0; i < times.size(); ++i) shape_key(curve.keys, i, attributes[i]);
  return curve;
}

double Curve::at(double time) const {
  const Key &first = keys.front(), &last = keys.back();
  const bool early = time < first.time;
  const double period = last.time - first.time, past = early ? first.time - time : time - last.time;
  const Beyond& beyond = early ? before : after;
  if (past <= 0 || beyond.mode == 'C' || period <= 0) return within(keys, time);
  if (beyond.mode == 'K')
    return early ? first.value - past * first.out.slope : last.value + past * last.in.slope;
  // A time on a seam belongs to the later lap, however it was rounded.
  const double lap = std::min(std::floor(past / period + 1e-9), beyond.repeats - 1);
  double into = math::clamp(past - lap * period, 0.0, period);
  if (beyond.mode == 'M' && std::floor(lap / 2) * 2 == lap) into = period - into;
  const double gain = beyond.mode == 'A' ? (lap + 1) * (last.value - first.value) : 0;
  return early ? within(keys, last.time - into) - gain : within(keys, first.time + into) + gain;
}

}  // namespace lissom::fbx
