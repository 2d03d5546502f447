// An animation stack's layers of curves, as a clip of linear keys.
#include <algorithm>

#include "authoring/edit/keys.hpp"
#include "authoring/import/fbx/curve.hpp"
#include "authoring/import/fbx/import.hpp"
#include "base/try.hpp"

namespace lissom::fbx {
namespace {

/// What one layer says of one property.
struct Channels {
  std::size_t layer = 0;
  Triple fixed{};
  std::array<const Curve*, 3> curves{};

  Triple at(double time) const {
    Triple value = fixed;
    for (std::size_t i = 0; i < 3; ++i) {
      if (curves[i]) value[i] = curves[i]->at(time);
    }
    return value;
  }
};

struct Layer {
  enum Mode : std::uint8_t { additive, replace, blend };

  Mode mode;
  bool composes_rotation, multiplies_scale;
  Channels percent;
  double weight = 1;  ///< At the time being sampled.
};

double signed_power(double x, double power) {
  if (power == 1 || power == 0 || x == 0) return power == 0 ? 1 : x;
  return (x < 0 ? -1 : 1) * math::exp(power * math::log(std::fabs(x)));
}

/// Lays `value` over `below`. `order` matters for rotations only.
Triple combine(const Layer& layer, std::size_t property, int order, Triple below, const Triple& value) {
  if (layer.mode == Layer::replace) return value;
  if (property == rotation && layer.composes_rotation) {
    const Quat under = from_euler(below, order), over = from_euler(value, order);
    return to_euler(
        slerp(under, layer.mode == Layer::additive ? under * over : over, static_cast<float>(layer.weight)),
        order);
  }
  const double kept = layer.mode == Layer::additive ? 1 : 1 - layer.weight;
  for (std::size_t i = 0; i < 3; ++i) {
    below[i] = property == scaling && layer.multiplies_scale
                   ? signed_power(below[i], kept) * signed_power(value[i], layer.weight)
                   : below[i] * kept + value[i] * layer.weight;
  }
  return below;
}

double frame_rate(const Properties& settings) {
  constexpr double ntsc = 1000.0 / 1001;
  // By FbxTime::EMode. 14 is a custom rate, and 12 is milliseconds, which is finer than anything needs.
  constexpr double rates[] = {30, 120, 100, 60,        50, 48, 30, 30,        30 * ntsc, 30 * ntsc,
                              25, 24,  100, 24 * ntsc, 0,  96, 72, 60 * ntsc, 120 * ntsc};
  const std::int64_t mode = settings.integer("TimeMode", 0);
  double rate = mode >= 0 && mode < std::ssize(rates) ? rates[mode] : 30;
  if (rate == 0) rate = settings.number("CustomFrameRate", 30);
  if (!(rate >= 1 && rate <= 1000)) return 30;
  return rate * std::ceil(23.9 / rate);
}

struct Sample {
  double time;
  bool jump = false;
};

class Take {
 public:
  Take(Import& job, const Object& stack) : job_(job), scene_(job.scene), stack_(stack) {}

  Result<RawClip> read() {
    LISSOM_TRY(read_layers());
    find_range();
    if (stop_ - start_ > max_import_seconds) {
      return placed(Error(ErrorCode::over_limit, "it lasts ", stop_ - start_, " seconds; the limit is ",
                          max_import_seconds));
    }
    return bake(choose_samples());
  }

 private:
  using Stacked = std::vector<Channels>;

  Error placed(const Error& error) const {
    return scene_.document.placed(stack_.record.place, error.in("take ", Quoted{stack_.name}));
  }
  Status take_keys(std::uint64_t count) const {
    const Status room = scene_.document.budget().take_keys(count);
    return room ? room : placed(room.error());
  }

  /// `fixed` is the property's own value, for the channels that the curve node leaves out.
  Result<Channels> read_channels(const Object& curve_node, std::string_view property, Triple fixed) {
    Channels channels{layers_.size() - 1, fixed};
    const std::string single = "d|" + std::string(property);
    const std::pair<std::string_view, std::size_t> names[] = {
        {"d|X", 0}, {"d|Y", 1}, {"d|Z", 2}, {single, 0}, {"d", 0}};
    LISSOM_TRY(take_keys(curve_node.sources.size()));
    for (const auto& [name, index] : names) {
      channels.fixed[index] = curve_node.properties.number(name, channels.fixed[index]);
      for (const Link& link : curve_node.sources) {
        if (link.property != name || !link.object->is("AnimationCurve") || channels.curves[index]) continue;
        LISSOM_LET(curve, Curve::read(scene_, *link.object));
        if (!curve.keys.empty()) channels.curves[index] = &curves_.emplace_back(std::move(curve));
      }
    }
    return channels;
  }

  Status read_curve_node(const Object& layer, const Object& curve_node) {
    LISSOM_TRY(take_keys(1 + curve_node.destinations.size()));
    for (const auto& [target, property] : curve_node.destinations) {
      const auto index = static_cast<std::size_t>(std::ranges::find(node_property_names, property) -
                                                  node_property_names.begin());
      const bool moves = target->bone && index < node_property_names.size();
      const bool morphs = property == "DeformPercent" || target->is("Geometry"),
                 fades = target == &layer && property == "Weight";
      if (!moves && !morphs && !fades) continue;
      LISSOM_LET(channels, read_channels(curve_node, property,
                                         target->properties.triple(property, index == scaling ? 1 : 0)));
      if (moves) moves_[target->bone][index].push_back(channels);
      if (morphs) morphs_[{target, property}].push_back(channels);
      if (fades && channels.curves[0]) layers_.back().percent = channels;
      ++channel_count_;
    }
    return {};
  }

  Status read_layers() {
    const std::vector<const Object*> layers = stack_.all("AnimationLayer");
    const auto solo = [](const Object* layer) { return layer->properties.integer("Solo", 0) != 0; };
    const bool any_solo = std::ranges::any_of(layers, solo);
    for (const Object* layer : layers) {
      const Properties& properties = layer->properties;
      const std::int64_t mode = properties.integer("BlendMode", 0);
      if (!layers_.empty() && (properties.integer("Mute", 0) != 0 || (any_solo && !solo(layer)))) continue;
      layers_.push_back(
          {layers_.empty() || (mode != 0 && mode != 2) ? Layer::replace : static_cast<Layer::Mode>(mode),
           properties.integer("RotationAccumulationMode", 0) == 0,
           properties.integer("ScaleAccumulationMode", 0) == 0,
           {.fixed = {properties.number("Weight", 100)}}});
      LISSOM_TRY(take_keys(layer->sources.size()));
      for (const Object* curve_node : layer->all("AnimationCurveNode"))
        LISSOM_TRY(read_curve_node(*layer, *curve_node));
    }
    return {};
  }

  void find_range() {
    const auto accept = [&](double start_ticks, double stop_ticks) {
      start_ = start_ticks / scene_.ticks_per_second;
      stop_ = stop_ticks / scene_.ticks_per_second;
      return stop_ > start_ && stop_ - start_ <= max_import_seconds && std::fabs(start_) < 1e9;
    };
    const Properties& own = stack_.properties;
    if (accept(own.number("LocalStart", 0), own.number("LocalStop", 0))) return;
    if (accept(own.number("ReferenceStart", 0), own.number("ReferenceStop", 0))) return;
    for (const Record& take : scene_.document.root().child("Takes").children) {
      const Record& span = take.child("LocalTime");
      if (take[0].bytes == stack_.name && accept(span[0].number, span[1].number)) return;
    }
    start_ = stop_ = curves_.empty() ? 0 : curves_[0].keys[0].time;
    for (const Curve& curve : curves_) {
      start_ = std::min(start_, curve.keys.front().time);
      stop_ = std::max(stop_, curve.keys.back().time);
    }
  }

  /// The file's keys, and its frames wherever a curve that changes has keys further apart. Between two frames
  /// rotations then slerp, which is safe where Euler angles flip.
  std::vector<Sample> choose_samples() const {
    constexpr double same_time = 1e-4;
    const double rate = frame_rate(scene_.settings);
    std::vector<Sample> samples{{start_}, {stop_}};
    std::vector<std::pair<double, double>> gaps;
    const auto add = [&](double time, bool jump) {
      if (time > start_ && time <= stop_) samples.push_back({time, jump});
    };
    for (const Curve& curve : curves_) {
      if (curve.before.mode != 'C') gaps.emplace_back(start_, curve.keys.front().time);
      if (curve.after.mode != 'C') gaps.emplace_back(curve.keys.back().time, stop_);
      add(curve.keys[0].time, false);
      for (std::size_t i = 1; i < curve.keys.size(); ++i) {
        const Curve::Key &from = curve.keys[i - 1], &to = curve.keys[i];
        const bool differs = from.value != to.value, holds = from.shape < Curve::Shape::linear;
        add(to.time, differs && (from.shape == Curve::Shape::hold || from.time == to.time));
        if (differs && from.shape == Curve::Shape::hold_next) add(from.time + 2 * same_time, true);
        const bool moves = differs || from.out.slope != 0 || to.in.slope != 0;
        if (moves && !holds && (to.time - from.time) * rate > 1.5) gaps.emplace_back(from.time, to.time);
      }
    }
    std::ranges::sort(gaps);
    double covered = start_;
    for (const auto& [from, to] : gaps) {
      const double end = std::min(to, stop_);
      for (auto frame = to_integer(std::ceil(std::max(from, covered) * rate)); frame < end * rate; ++frame)
        add(frame / rate, false);
      covered = std::max(covered, end);
    }
    std::ranges::sort(samples, {}, &Sample::time);
    std::vector<Sample> merged;
    for (const Sample& sample : samples) {
      if (merged.empty() || sample.time - merged.back().time > same_time) {
        merged.push_back(sample);
      } else if (sample.jump) {
        merged.back() = sample;
      }
    }
    return merged;
  }

  Triple value_at(const Stacked& stacked, std::size_t property, int order, Triple value, double time) const {
    for (const Channels& channels : stacked)
      value = combine(layers_[channels.layer], property, order, value, channels.at(time));
    return value;
  }

  void pose(double time, std::span<Transform> locals) {
    for (Layer& layer : layers_) layer.weight = math::clamp(layer.percent.at(time)[0] / 100, 0.0, 1.0);
    for (const auto& [bone, properties] : moves_) {
      const Node& node = job_.nodes[bone.value];
      NodeValues values = node.rest;
      for (std::size_t i = 0; i < values.size(); ++i)
        values[i] = value_at(properties[i], i, node.order, values[i], time);
      locals[bone.value] = node.local(values);
    }
  }

  /// Most channels never change, so their keys are made only once they do.
  template <class Part>
  static void record(Keys& keys, Part& held, Part value, std::span<const float> times) {
    if (times.size() == 1) held = value;
    if (keys.empty() && value == held) return;
    for (std::size_t i = keys.times.size(); i + 1 < times.size(); ++i) append(keys, times[i], held);
    append(keys, times.back(), value);
  }

  Result<RawClip> bake(const std::vector<Sample>& samples) {
    RawClip clip{.name = stack_.name,
                 .duration = static_cast<float>(stop_ - start_),
                 .start = static_cast<float>(start_)};
    std::vector<const Shape*> shapes;
    for (const Shape& shape : job_.shapes) {
      if (!morphs_.contains(shape.dial)) continue;
      shapes.push_back(&shape);
      clip.curves.push_back({shape.curve});
    }
    const std::size_t bones = job_.nodes.size();
    const std::uint64_t key_count =
        samples.size() + static_cast<std::size_t>(std::ranges::count(samples, true, &Sample::jump));
    LISSOM_TRY(take_keys(key_count * (std::max(3 * bones, channel_count_) + shapes.size() + layers_.size())));

    std::vector<Transform> unanimated, locals, held(bones);
    for (const Node& node : job_.nodes) unanimated.push_back(node.local(node.rest));
    clip.tracks.resize(bones);
    Inheritance inheritance(job_.nodes);
    std::vector<float> times;
    const auto add_keys = [&](double key_time, double time) {
      times.push_back(math::clamp(static_cast<float>(key_time - start_), 0.0F, clip.duration));
      locals = unanimated;
      pose(time, locals);
      inheritance.apply(locals);
      for (std::size_t i = 0; i < bones; ++i) {
        record(clip.tracks[i].translation, held[i].translation, locals[i].translation, times);
        record(clip.tracks[i].rotation, held[i].rotation, locals[i].rotation, times);
        record(clip.tracks[i].scale, held[i].scale, locals[i].scale, times);
      }
      for (std::size_t i = 0; i < shapes.size(); ++i) {
        append(clip.curves[i].keys, times.back(),
               shapes[i]->weight(value_at(morphs_[shapes[i]->dial], translation, 0, {}, time)[0]));
      }
    };
    double previous = start_;
    for (const auto [time, jump] : samples) {
      // A jump comes a hair early, so that its own frame is past it however that frame's time is rounded.
      if (jump) add_keys(time - 1e-5, std::max(time - 2.1e-4, previous));
      previous = time;
      add_keys(jump ? time - 1e-5 : time, time);
    }
    if (!job_.sheared) job_.sheared = inheritance.sheared();
    for (std::size_t i = 0; i < bones; ++i) finish_track(clip.tracks[i], BoneIndex(i), held[i]);
    std::erase_if(clip.tracks, is_empty);
    for (CurveTrack& curve : clip.curves) collapse_if_constant(curve.keys, 1);
    return clip;
  }

  /// A channel that never changes gets one key if the take sets it, as another skeleton's rest may differ.
  void finish_track(BoneTrack& track, BoneIndex bone, const Transform& held) const {
    const auto found = moves_.find(bone);
    const auto finish = [&](Keys& keys, NodeProperty property, auto value, auto rest) {
      if (keys.empty() && (value != rest || (found != moves_.end() && !found->second[property].empty())))
        append(keys, 0, value);
    };
    const ModelBone& source = job_.model.bones[bone.value];
    track.bone = source.name;
    finish(track.translation, translation, held.translation, source.rest.translation);
    finish(track.rotation, rotation, held.rotation, source.rest.rotation);
    finish(track.scale, scaling, held.scale, source.rest.scale);
  }

  Import& job_;
  Scene& scene_;
  const Object& stack_;
  std::vector<Layer> layers_;
  std::deque<Curve> curves_;
  std::map<BoneIndex, std::array<Stacked, node_property_names.size()>> moves_;
  std::map<Dial, Stacked> morphs_;
  std::size_t channel_count_ = 0;
  double start_ = 0, stop_ = 0;
};

}  // namespace

Status read_takes(Import& job) {
  const auto is_take = [](const Object& object) { return object.is("AnimationStack"); };
  const auto count = static_cast<std::size_t>(std::ranges::count_if(job.scene.objects, is_take));
  if (count > max_file_clips)
    return Error(ErrorCode::over_limit, job.source.path, ": ", count, " takes; the limit is ",
                 max_file_clips);
  for (const Object& object : job.scene.objects) {
    if (!is_take(object)) continue;
    LISSOM_LET(clip, Take(job, object).read());
    job.model.clips.push_back(std::move(clip));
    job.source.report(0.2 + 0.8 * job.model.clips.size() / count);
  }
  return {};
}

}  // namespace lissom::fbx
