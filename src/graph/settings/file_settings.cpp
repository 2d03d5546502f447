#include "graph/settings/file_settings.hpp"

#include <bit>

#include "base/hash.hpp"

namespace lissom {
namespace {

constexpr std::size_t max_events = 1024, max_array_items = 256;
constexpr Range tolerances{1e-7F, 1};

void describe_retargeting(Fields& fields, AnimationFile& file) {
  fields.map({"map", "Corrections to the guessed bone map: the model's bones to the file's, or to null."},
             file.map, [&](std::string_view bone, MappedBone& pair) {
               pair.bone = bone;
               fields.is(this_item, Shape::null);
               fields.text(this_item, pair.partner);
             });
  const auto describe_mode = [&](const Field& field, std::string_view bone, BoneTranslation& entry) {
    entry.bone = bone;
    fields.choice(field, entry.mode, {"animation", "skeleton", "scaled", "relative", "orient_and_scale"});
  };
  const Field translation{
      "translation", R"(Matches rigs by name, with one mode, or one for each bone and "*" for the rest.)"};
  if (fields.is(translation, Shape::text)) {
    file.translation = fields.array<BoneTranslation>(1);
    for (BoneTranslation& all : file.translation) describe_mode(translation, "*", all);
  }
  if (fields.is(translation, Shape::object)) {
    fields.map(translation, file.translation,
               [&](std::string_view bone, BoneTranslation& entry) { describe_mode(this_item, bone, entry); });
  }
  fields.text({"source", "The model that its clips were made on, if it lacks their rest pose."}, file.source);
  ReferencePose& reference = file.reference;
  reference.given = fields.object({"reference", "A frame in which its rig stands upright, feet flat."}, [&] {
    fields.text({"file", "The file with the clip, if it is another."}, reference.file);
    fields.text({"clip", "One of that file's clips, or another entry's `name`; by default the first."},
                reference.clip);
    fields.number({"time", "Seconds into the clip."}, reference.time, not_negative);
  });
  fields.map({"offsets", "Turns the model's bones further: degrees about each one's own X, then Y, then Z."},
             file.offsets, [&](std::string_view bone, BoneOffset& offset) {
               offset.bone = bone;
               fields.vector(this_item, offset.degrees);
             });
  fields.map({"curves", "The model's curves to the file's, where their names do not tell."}, file.curves,
             [&](std::string_view curve, MappedCurve& pair) {
               pair.curve = curve;
               fields.text(this_item, pair.partner);
             });
}

void describe_file(Fields& fields, const Field& field, AnimationFile& file, bool is_model) {
  if (fields.is(field, Shape::text)) fields.text(field, file.file);
  if (!fields.is(field, Shape::object)) return;
  fields.object(field, [&] {
    fields.text(required("file", "Its path."), file.file);
    fields.number({"unit", "Metres to the file's unit, where it has none or the wrong one."}, file.unit,
                  positive);
    fields.choice({"up", "Its up axis, where it has none or the wrong one."}, file.up, {"guess", "y", "z"});
    if (is_model) {
      fields.choice({"forward", "The way that it faces once Y is up, where the guess is wrong."},
                    file.forward, {"guess", "+z", "-z", "+x", "-x"});
      return;
    }
    fields.text({"name", "A name for its one clip."}, file.name);
    fields.text({"prefix", "Goes before the names of its clips."}, file.prefix);
    describe_retargeting(fields, file);
  });
}

void describe_motion(Fields& fields, const Field& field, MotionSettings& motion) {
  if (fields.is(field, Shape::flag)) fields.flag(field, motion.on);
  if (!fields.is(field, Shape::object)) return;
  motion.on = fields.object(field, [&] {
    fields.flag({"turn", "Takes the twist about Y as well as the travel."}, motion.turn);
    fields.flag({"vertical", "Takes the rise and fall too."}, motion.vertical);
  });
}

void describe_clip(Fields& fields, ClipSettings& clip) {
  describe_events(fields, clip.events);
  describe_curves(fields, clip.curves);
  const Field markers{"markers",
                      R"(For sync groups: names with their times, or "auto" to find the footfalls.)"};
  int only_choice = 0;
  if (fields.is(markers, Shape::text)) clip.auto_markers = fields.choice(markers, only_choice, {"auto"});
  if (fields.is(markers, Shape::object)) {
    fields.map(markers, clip.markers, [&](std::string_view name, MarkerTimes& marker) {
      marker.name = name;
      fields.list(this_item, marker.times,
                  [&](float& time) { fields.number(this_item, time, not_negative); });
    });
  }
  float loop_start = 0;
  if (fields.number({"loop_start", "The time that a loop goes back to; by default that of a late first key."},
                    loop_start, not_negative))
    clip.loop_start = loop_start;
  describe_motion(fields, {"root_motion", "Hands the motion bone's travel to the caller."}, clip.root_motion);
  describe_motion(fields, {"in_place", "Throws the motion bone's travel away."}, clip.in_place);
  if (fields.reading() && clip.root_motion.on && clip.in_place.on) {
    fields.error("in_place",
                 Error(ErrorCode::bad_input, R"(a clip has "root_motion" or is "in_place", not both)"));
  }
  fields.text({"from", "Makes this clip as a copy of another, to rename it or cut a range out of it."},
              clip.from);
  if (fields.numbers({"range", "Keeps only what is between these two times."}, clip.range, not_negative) &&
      clip.range[1] < clip.range[0]) {
    fields.error("range", Error(ErrorCode::bad_input, "the range ends before it starts"));
  }
  const Field loop{
      "find_loop",
      "Keeps only the part that loops best, and closes it. Two numbers give the shortest and the "
      "longest lap in seconds; by default 0.4 and 4."};
  if (fields.is(loop, Shape::flag)) fields.flag(loop, clip.finds_loop);
  if (fields.is(loop, Shape::list)) clip.finds_loop = fields.numbers(loop, clip.loop_seconds, positive);
  clip.close_loop = clip.finds_loop;
  fields.flag({"center", "Shifts and turns it to start over the rest pose, facing its way."}, clip.center);
  const Field close{"close_loop",
                    "Makes the last pose the first, over the whole clip or over that many last seconds."};
  if (fields.is(close, Shape::flag)) fields.flag(close, clip.close_loop);
  if (fields.is(close, Shape::number))
    clip.close_loop = fields.number(close, clip.close_loop_seconds, positive);
  fields.number({"tolerance", "This clip's compression error, in metres."}, clip.tolerance, tolerances);
}

/// The members of a parameter that is declared as an object.
void describe_long_parameter(Fields& fields, ParameterInfo& parameter) {
  float given[4] = {};
  std::span<float> values;
  std::span<Vec3> vectors;
  const bool is_number = fields.number({"number", "A number, to go with `quantity`."}, parameter.initial.x);
  const bool is_vector =
      fields.vector({"vector", "Three numbers, to go with `quantity`."}, parameter.initial);
  const bool is_rotation = fields.numbers({"rotation", "A quaternion: x, y, z, w."}, given);
  const bool has_numbers = fields.list({"numbers", "An array, which keeps this length."}, values,
                                       [&](float& number) { fields.number(this_item, number); });
  const bool has_vectors = fields.list({"vectors", "An array, which keeps this length."}, vectors,
                                       [&](Vec3& vector) { fields.vector(this_item, vector); });
  fields.choice({"quantity", "What it measures, for a host with other axes or another unit."},
                parameter.quantity, {"auto", "plain", "scale", "angle", "direction", "length"});
  if (!fields.reading()) return;
  const bool forms[] = {is_number, is_vector, is_rotation, has_numbers, has_vectors};
  if (std::ranges::count(forms, true) != 1) {
    return fields.error(
        "", Error(ErrorCode::bad_input,
                  R"(a parameter has one of "number", "vector", "rotation", "numbers" and "vectors")"));
  }
  if (parameter.quantity != Quantity::automatic &&
      (is_rotation || !suits(parameter.quantity, is_vector || has_vectors))) {
    return fields.error(
        "quantity",
        Error(
            ErrorCode::bad_input,
            R"("angle" is for numbers, "direction" and "scale" are for vectors, and a rotation has no quantity)"));
  }
  if (is_vector) parameter.type = ParameterType::vector;
  if (is_number || is_vector) return;
  const std::size_t items = values.size() + vectors.size();
  if (!is_rotation && (items == 0 || items > max_array_items)) {
    return fields.error("", Error(items == 0 ? ErrorCode::bad_input : ErrorCode::over_limit,
                                  "an array has from 1 to ", max_array_items, " items"));
  }
  const Quat rotation{given[0], given[1], given[2], given[3]}, unit = normalized(rotation);
  if (is_rotation && dot(rotation, rotation) < 1e-12F)
    return fields.error("", Error(ErrorCode::bad_input, "zeros are no rotation; [0, 0, 0, 1] does not turn"));
  if (!has_numbers) {
    const std::span<const std::byte> bytes =
        is_rotation ? std::as_bytes(std::span<const Quat>(&unit, 1)) : std::as_bytes(vectors);
    values = fields.array<float>(bytes.size() / sizeof(float));
    std::copy_n(bytes.begin(), values.size_bytes(), std::as_writable_bytes(values).begin());
  }
  if (values.empty()) return;
  parameter.initial_values = values;
  parameter.type = is_rotation   ? ParameterType::rotation
                   : has_numbers ? ParameterType::numbers
                                 : ParameterType::vectors;
}

void describe_parameter(Fields& fields, ParameterInfo& parameter) {
  bool flag = false;
  int only_choice = 0;
  if (fields.is(this_item, Shape::number)) fields.number(this_item, parameter.initial.x);
  if (fields.is(this_item, Shape::flag) && fields.flag(this_item, flag))
    parameter = {parameter.name, ParameterType::flag, {flag ? 1.0F : 0.0F}};
  if (fields.is(this_item, Shape::text) && fields.choice(this_item, only_choice, {"trigger"}))
    parameter.type = ParameterType::trigger;
  if (fields.is(this_item, Shape::list) && fields.vector(this_item, parameter.initial))
    parameter.type = ParameterType::vector;
  fields.object(this_item, [&] { describe_long_parameter(fields, parameter); });
}

void describe_socket(Fields& fields, Socket& socket) {
  float rotation[4] = {0, 0, 0, 1};
  fields.bone(required("bone", "What it rides on."), socket.bone);
  fields.vector({"position", "Metres along the bone's axes."}, socket.offset.translation);
  fields.numbers({"rotation", "A quaternion, from the bone's axes."}, rotation);
  socket.offset.rotation = normalized(Quat{rotation[0], rotation[1], rotation[2], rotation[3]});
}

}  // namespace

bool describe_texts(Fields& fields, const Field& field, std::span<std::string_view>& texts) noexcept {
  return fields.list(field, texts, [&](std::string_view& text) { fields.text(this_item, text); });
}

void describe_sources(Fields& fields, SourceSettings& settings) noexcept {
  int format = graph_format;
  std::string_view schema;
  fields.text({"$schema", "For editors; see `lissom schema`."}, schema);
  if (fields.integer(required("format", "The version of this file format."), format, {1, largest_value}) &&
      format != graph_format) {
    fields.error("format", Error(ErrorCode::unsupported, "format ", format,
                                 " is newer than this lissom, which reads format ", graph_format));
  }
  describe_file(fields, {"model", "The file with the skeleton. A linked or post-process graph needs none."},
                settings.model, true);
  fields.list({"animations", "More files with clips, or folders or patterns of them."}, settings.animations,
              [&](AnimationFile& file) { describe_file(fields, this_item, file, false); });
  describe_texts(fields,
                 {"clip_sets", "Packs of clips to borrow from, which stay out of this graph's own pack."},
                 settings.clip_sets);
  settings.has_only_clips =
      describe_texts(fields, {"only_clips", "Keeps just these of the files' clips, and those under `clips`."},
                     settings.only_clips);
  fields.list({"lods", "For each level from 1 on, the bones whose subtrees it drops."}, settings.lods,
              [&](std::span<std::string_view>& bones) { describe_texts(fields, this_item, bones); });
  fields.text({"motion_bone", "Where root motion is taken from; by default the topmost bone that travels."},
              settings.motion_bone);
  fields.text({"post_process", "A graph that runs on this one's pose."}, settings.post_process);
  fields.number({"tolerance", "The compression error, in metres; by default 0.1 mm."}, settings.tolerance,
                tolerances);
  int compression = 0;
  if (fields.choice({"compression", "What the clips are stored for."}, compression, {"fastest", "smallest"}))
    settings.compression = compression;
}

void describe_events(Fields& fields, std::span<EventDefinition>& events) noexcept {
  fields.list({"events", "Named moments and spans."}, events, [&](EventDefinition& event) {
    if (fields.text(required("name", "What the host is told."), event.name) && event.name.starts_with('@')) {
      fields.error("name", Error(ErrorCode::bad_input, "names that start with @ are the runtime's own"));
    }
    fields.number(required("at", "Seconds."), event.at, not_negative);
    float until = 0;
    if (fields.number({"until", "Makes it a span, which begins and ends."}, until, not_negative))
      event.until = until;
    if (event.is_span() && event.until < event.at)
      fields.error("until", Error(ErrorCode::bad_input, "the span ends before it begins"));
    fields.number({"min_weight", "It fires only with at least this weight."}, event.min_weight, zero_to_one);
    fields.number({"value", "A number for the host, such as the damage of a hit."}, event.value);
    fields.text({"text", "A text for the host, such as the name of a sound."}, event.text);
  });
  if (events.size() <= max_events) return;
  fields.error("events", Error(ErrorCode::over_limit, events.size(), " events; the limit is ", max_events));
  events = {};
}

void describe_curves(Fields& fields, std::span<AuthoredCurve>& curves) noexcept {
  const Field field{
      "curves", "Names with a value, or with keys as [seconds, value] that are joined by straight lines."};
  fields.map(field, curves, [&](std::string_view name, AuthoredCurve& curve) {
    curve = {name, hash_text(name)};
    if (float value = 0; fields.number(this_item, value)) {
      curve.keys = fields.array<AuthoredCurve::Key>(1);
      for (AuthoredCurve::Key& key : curve.keys) key.value = value;
    }
    float earliest = 0;
    const bool has_keys = fields.list(this_item, curve.keys, [&](AuthoredCurve::Key& key) {
      float pair[2] = {};
      if (!fields.numbers(this_item, pair)) return;
      key = {pair[0], pair[1]};
      if (key.time < std::exchange(earliest, key.time))
        fields.error("", Error(ErrorCode::bad_input, "the keys of curve ", Quoted{name},
                               " must be in order of time, from 0 on"));
    });
    if (has_keys && curve.keys.empty())
      fields.error("", Error(ErrorCode::bad_input, "curve ", Quoted{name}, " needs a key"));
  });
}

void describe_clips(Fields& fields, std::span<ClipSettings>& clips) noexcept {
  fields.map(clips_field, clips, [&](std::string_view name, ClipSettings& clip) {
    clip.name = name;
    describe_clip(fields, clip);
  });
}

void describe_parameters(Fields& fields, Declarations& declarations) noexcept {
  fields.map(
      {"parameters",
       R"(Names with their first values: a number, true or false, three numbers, "trigger", or an object.)"},
      declarations.parameters, [&](std::string_view name, ParameterInfo& parameter) {
        parameter.name = name;
        describe_parameter(fields, parameter);
      });
}

void describe_declarations(Fields& fields, Declarations& declarations) noexcept {
  fields.map({"curves", "Curves beyond those of the clips, with their values where a pose lacks them."},
             declarations.curves, [&](std::string_view name, CurveRest& curve) {
               curve.name = name;
               fields.number(this_item, curve.value);
             });
  describe_expressions(fields, declarations.expressions);
  fields.map({"montages", "Actions that code starts, by name."}, declarations.montages,
             [&](std::string_view name, Montage& montage) {
               montage.name = name;
               describe_montage(fields, montage);
             });
  fields.map({"slot_groups", "Slots that play one montage at a time between them."}, declarations.slot_groups,
             [&](std::string_view name, SlotGroup& group) {
               group.name = name;
               describe_texts(fields, this_item, group.slots);
             });
  fields.map({"sockets", "Places on bones to attach things to."}, declarations.sockets,
             [&](std::string_view name, Socket& socket) {
               socket.name = name;
               describe_socket(fields, socket);
             });
  fields.number({"event_threshold", "Clips with less weight than this fire no events."},
                declarations.event_threshold, zero_to_one);
}

const EventDefinition* settle_events(std::span<EventDefinition> events, float duration) noexcept {
  // A duration typed to three decimals still means the end.
  constexpr float slack = 1e-3F;
  for (std::size_t i = 1; i < events.size(); ++i) {
    for (std::size_t j = i; j > 0 && events[j].at < events[j - 1].at; --j)
      std::swap(events[j], events[j - 1]);
  }
  for (std::size_t i = 0; i < events.size(); ++i) {
    EventDefinition& event = events[i];
    if (event.at > duration + slack) return &event;
    event.at = math::min(event.at, duration);
    event.until = math::min(event.until, duration);
    std::uint64_t namesakes = 0;
    for (const EventDefinition& earlier : events.first(i)) namesakes += earlier.name == event.name ? 1 : 0;
    event.key = static_cast<std::uint32_t>(hash_text(event.name, namesakes)) | 1;
    event.payload_key =
        static_cast<std::uint32_t>(hash_text(event.text, std::bit_cast<std::uint32_t>(event.value)));
  }
  return nullptr;
}

}  // namespace lissom
