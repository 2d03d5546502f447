// An animation stack's layers of curves, as a clip of linear keys.
#include <algorithm>

#include "authoring/edit/keys.hpp"
#include "authoring/import/fbx/import.hpp"
#include "authoring/import/fbx/samples.hpp"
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

/// All that a take says at one time.
struct Moment {
  std::vector<Transform> locals;
  std::vector<float> weights;  ///< Of the shapes that it drives.
};

/// Whether `exact` is off the way from `from` to `to`, by about a tenth of what compression allows.
bool is_off_line(const Moment& from, const Moment& to, float share, const Moment& exact) {
  const auto is_off = [](Vec3 a, Vec3 b) { return length(a - b) > 1e-5F + 1e-6F * length(b); };
  for (std::size_t i = 0; i < exact.locals.size(); ++i) {
    const Transform &a = from.locals[i], &b = to.locals[i], &wanted = exact.locals[i];
    const Quat miss = conjugate(slerp(a.rotation, b.rotation, share)) * wanted.rotation;
    if (is_off({miss.x, miss.y, miss.z}, {}) ||
        is_off(lerp(a.translation, b.translation, share), wanted.translation) ||
        is_off(lerp(a.scale, b.scale, share), wanted.scale))
      return true;
  }
  for (std::size_t i = 0; i < exact.weights.size(); ++i) {
    if (std::fabs(from.weights[i] + (to.weights[i] - from.weights[i]) * share - exact.weights[i]) > 1e-5F)
      return true;
  }
  return false;
}

class Take {
 public:
  Take(Import& job, const Object& stack)
      : job_(job), scene_(job.scene), stack_(stack), inheritance_(job.nodes) {}

  Result<RawClip> read() {
    LISSOM_TRY(read_layers());
    find_range();
    if (stop_ - start_ > max_import_seconds) {
      return placed(Error(ErrorCode::over_limit, "it lasts ", stop_ - start_, " seconds; the limit is ",
                          max_import_seconds));
    }
    for (const Node& node : job_.nodes) unanimated_.push_back(node.local(node.rest));
    for (const Shape& shape : job_.shapes) {
      if (morphs_.contains(shape.dial)) shapes_.push_back(&shape);
    }
    return bake(choose_samples(
        curves_, {start_, stop_, frame_rate(scene_.settings),
                  static_cast<std::size_t>(max_file_keys / std::max<std::size_t>(keys_in_a_sample(), 1)),
                  [&](double from, double to) { return strays(from, to); }}));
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

  std::size_t keys_in_a_sample() const {
    return std::max(3 * job_.nodes.size(), channel_count_) + shapes_.size() + layers_.size();
  }

  Triple value_at(const Stacked& stacked, std::size_t property, int order, Triple value, double time) const {
    for (const Channels& channels : stacked)
      value = combine(layers_[channels.layer], property, order, value, channels.at(time));
    return value;
  }

  Moment moment_at(double time) {
    Moment moment{unanimated_};
    for (Layer& layer : layers_) layer.weight = math::clamp(layer.percent.at(time)[0] / 100, 0.0, 1.0);
    for (const auto& [bone, properties] : moves_) {
      const Node& node = job_.nodes[bone.value];
      NodeValues values = node.rest;
      for (std::size_t i = 0; i < values.size(); ++i)
        values[i] = value_at(properties[i], i, node.order, values[i], time);
      moment.locals[bone.value] = node.local(values);
    }
    inheritance_.apply(moment.locals);
    for (const Shape* shape : shapes_)
      moment.weights.push_back(shape->weight(value_at(morphs_[shape->dial], translation, 0, {}, time)[0]));
    return moment;
  }

  /// Poses cannot tell whole turns from none, so the angles themselves are looked at.
  bool turns_far(double from, double to) const {
    const auto is_far = [&](const Curve* curve) {
      return curve && std::fabs(curve->at(to) - curve->at(from)) > 90;
    };
    for (const auto& [bone, properties] : moves_) {
      for (const NodeProperty angles : {rotation, pre_rotation, post_rotation}) {
        for (const Channels& channels : properties[angles]) {
          if (std::ranges::any_of(channels.curves, is_far)) return true;
        }
      }
    }
    return false;
  }

  bool strays(double from, double to) {
    // The peaks of a cubic's distance from its chord, and of an arc's.
    constexpr float probes[] = {0.5F, 0.21F, 0.79F};
    const auto time_at = [&](float share) { return from + (to - from) * share; };
    if (turns_far(from, to) ||
        std::ranges::any_of(probes, [&](float share) { return turns_far(from, time_at(share)); }))
      return true;
    const Moment first = moment_at(from), last = moment_at(to);
    return std::ranges::any_of(
        probes, [&](float share) { return is_off_line(first, last, share, moment_at(time_at(share))); });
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
    for (const Shape* shape : shapes_) clip.curves.push_back({shape->curve});
    const std::size_t bones = job_.nodes.size();
    const std::uint64_t key_count =
        samples.size() + static_cast<std::size_t>(std::ranges::count(samples, true, &Sample::jump));
    LISSOM_TRY(take_keys(key_count * keys_in_a_sample()));

    std::vector<Transform> held(bones);
    clip.tracks.resize(bones);
    std::vector<float> times;
    const auto add_keys = [&](double key_time, double time) {
      times.push_back(math::clamp(static_cast<float>(key_time - start_), 0.0F, clip.duration));
      const auto [locals, weights] = moment_at(time);
      for (std::size_t i = 0; i < bones; ++i) {
        record(clip.tracks[i].translation, held[i].translation, locals[i].translation, times);
        record(clip.tracks[i].rotation, held[i].rotation, locals[i].rotation, times);
        record(clip.tracks[i].scale, held[i].scale, locals[i].scale, times);
      }
      for (std::size_t i = 0; i < weights.size(); ++i) append(clip.curves[i].keys, times.back(), weights[i]);
    };
    double previous = start_;
    for (const auto [time, jump] : samples) {
      // A jump comes a hair early, so that its own frame is past it however that frame's time is rounded.
      if (jump) add_keys(time - 1e-5, std::max(time - 2.1e-4, previous));
      previous = time;
      add_keys(jump ? time - 1e-5 : time, time);
    }
    if (!job_.sheared) job_.sheared = inheritance_.sheared();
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
  Inheritance inheritance_;
  std::vector<Transform> unanimated_;
  std::vector<const Shape*> shapes_;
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
