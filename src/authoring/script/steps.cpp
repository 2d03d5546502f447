#include "authoring/script/steps.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include "authoring/script/reading.hpp"
#include "base/try.hpp"
#include "frame/steps/simulating.hpp"
#include "graph/state/graph_data.hpp"

namespace lissom {
namespace {

/// Each keeps a graph of its own.
constexpr std::size_t max_graph_changes = 4096;

/// Reads the keys of each step in the order that they take effect.
class StepReader {
 public:
  StepReader(Loading& loading, Character& stand_in) : loading_(loading), stand_in_(stand_in) {}

  void read(FieldReader& reader, const Place& step) {
    fields_ = &reader;
    place_ = step;
    at_ = read_time(reader);
    // A frame reports the montages that were interrupted before it, which makes room for more.
    if (std::exchange(has_interrupted_, false)) static_cast<void>(stand_in_.tick(0, {.poses = false}));
    read_graph_changes();
    read_detail();
    read_world();
    read_parameters();
    read_nodes();
    read_montage_starts();
    read_montage_controls();
  }

  std::vector<ScriptAction> actions;

 private:
  void add(const Place& place, std::function<Status(Character&)> run) {
    if (loading_.diagnostics.has_had_enough()) return;
    if (const Status tried = run(stand_in_); !tried) return loading_.error(place, tried.error());
    actions.push_back({at_, place, std::move(run), shift_});
  }

  /// For what cannot fail.
  void add_setting(std::string_view key, const auto& set) {
    add(place_[key], [set](Character& character) {
      set(character);
      return Status();
    });
  }

  /// Calls `read(name, place)` for each member of an object, with the reader at that member.
  void each_member(const Field& field, const Place& object, const auto& read) {
    std::span<char> members;
    std::size_t index = 0;
    fields_->map(field, members, [&](std::string_view name, char&) { read(name, object.at(index++)); });
  }
  void each_member(std::string_view key, const auto& read) { each_member({key}, place_[key], read); }

  /// Calls `read(field, place)` for a key's value, or for each item if that is a list.
  void one_or_each(std::string_view key, const auto& read) {
    if (!fields_->is({key}, Shape::list)) return read(Field{key}, place_[key]);
    std::span<char> items;
    std::size_t index = 0;
    fields_->list({key}, items, [&](char&) { read(this_item, place_[key].at(index++)); });
  }

  /// Reads a name, or an object that has the name under `key` and the members that `read_more` reads.
  std::optional<std::string_view> name_with(const Field& field, std::string_view key, const auto& read_more) {
    std::string_view name;
    bool named = fields_->text(field, name);
    fields_->object(field, [&] {
      named = fields_->text(required(key, ""), name);
      read_more();
    });
    return named ? std::optional(name) : std::nullopt;
  }

  /// The changed graph is made once, here, for all the characters that play the script to share.
  void change_graph(const Place& place, const auto& change) {
    if (++graph_changes_ > max_graph_changes) {
      return loading_.error(place, Error(ErrorCode::over_limit, "a script may link, attach and detach ",
                                         max_graph_changes, " times"));
    }
    const Graph before = stand_in_.graph();
    const Result<Graph> after = change(before);
    if (!after) return loading_.error(place, after.error());
    add(place, [before, change, ready = *after](Character& character) -> Status {
      if (&character.graph().data() == &before.data()) return character.reload(ready);
      LISSOM_LET(changed, change(character.graph()));
      return character.reload(changed);
    });
  }

  /// Loads each file once, so that a set is the same set when it is detached. Empty if it fails.
  template <class Loaded>
  Loaded load(std::string_view path, const Place& place, std::map<std::string, Loaded>& known,
              Result<Loaded> (*load_file)(const LoadedFile&, const GraphFileOptions&)) {
    if (loading_.diagnostics.has_had_enough()) return {};
    const std::string script(place.file);
    const auto [entry, fresh] = known.try_emplace(resolve_path(script, path));
    if (!fresh) return entry->second;
    const Result<LoadedFile> file = loading_.read(script, path);
    if (!file) {
      loading_.error(place, file.error());
      return {};
    }
    GraphFileOptions options = loading_.nested_options();
    options.graph.host = &host_;
    const Result<Loaded> loaded = load_file(*file, options);
    if (!loaded) loading_.diagnostics.fail(loaded.error());
    return loaded ? entry->second = *loaded : Loaded();
  }

  void read_graph_changes() {
    each_member("link", [&](std::string_view node, const Place& place) {
      std::string_view path;
      const Graph linked = fields_->text(this_item, path) ? load(path, place, graphs_, load_graph) : Graph();
      if (linked) change_graph(place, [=](const Graph& graph) { return graph.with_link(node, linked); });
    });
    for (const auto& entry :
         {std::pair("detach", &Graph::without_clips), std::pair("attach", &Graph::with_clips)}) {
      one_or_each(entry.first, [&](const Field& field, const Place& place) {
        std::string_view path;
        const ClipSet set =
            fields_->text(field, path) ? load(path, place, clip_sets_, load_clip_set) : ClipSet();
        if (set)
          change_graph(place,
                       [set, change = entry.second](const Graph& graph) { return (graph.*change)(set); });
      });
    }
  }

  void read_detail() {
    if (int lod = 0; fields_->integer({"lod"}, lod, {0, UINT8_MAX}))
      add_setting("lod", [=](Character& character) { character.set_lod(lod); });
    bool has_rate = fields_->integer({"update_every"}, rate_.every, {1, UINT8_MAX});
    if (has_rate) rate_.offset = UpdateRate::spread;
    has_rate |= fields_->integer({"update_offset"}, rate_.offset, {0, UINT8_MAX});
    has_rate |= fields_->flag({"interpolate"}, rate_.interpolate);
    if (has_rate)
      add(place_["update_every"],
          [rate = rate_](Character& character) { return character.set_update_rate(rate); });
    if (OutOfSight choice{};
        fields_->choice({"out_of_sight"}, choice,
                        {"update_only", "everything", "montages_only", "montages_with_pose", "nothing"}))
      add_setting("out_of_sight", [=](Character& character) { character.set_out_of_sight(choice); });
    if (bool visible = true; fields_->flag({"visible"}, visible))
      add_setting("visible", [=](Character& character) { character.set_visible(visible); });
  }

  void read_impulse(const Field& field, const Place& place) {
    Impulse impulse;
    Vec3 position;
    std::string_view bone;
    bool has_bone = false;
    const auto members = [&] {
      fields_->vector({"velocity"}, impulse.velocity);
      fields_->vector({"position"}, position);
      fields_->number({"outward"}, impulse.outward);
      fields_->number({"radius"}, impulse.radius, not_negative);
      has_bone = fields_->text({"bone"}, bone);
    };
    if (!fields_->object(field, members)) return;
    // Like the path, it is shifted by the teleports before it.
    impulse.position = {position.x + shift_.x, position.y + shift_.y, position.z + shift_.z};
    add(place, [=](Character& character) -> Status {
      Impulse aimed = impulse;
      if (has_bone) {
        LISSOM_LET(index, character.graph().skeleton().find(bone));
        aimed.bone = index;
      }
      return character.add_impulse(aimed);
    });
  }

  void read_world() {
    if (RootMotionMode mode{};
        fields_->choice({"root_motion"}, mode, {"everything", "montages", "discard", "off"}))
      add_setting("root_motion", [=](Character& character) { character.set_root_motion_mode(mode); });
    if (Vec3 jump; fields_->vector({"teleport"}, jump)) {
      shift_ = {shift_.x + jump.x, shift_.y + jump.y, shift_.z + jump.z};
      add(place_["teleport"], [=](Character& character) { return character.teleport_by(jump); });
    }
    if (bool reset = false; fields_->flag({"reset_dynamics"}, reset) && reset)
      add_setting("reset_dynamics", [](Character& character) { character.reset_dynamics(); });
    // The stand-in plays no frames, which would have taken those of earlier steps.
    if (SimulationInputs* waiting = simulation_inputs(CharacterData::of(stand_in_)))
      waiting->impulse_count = 0;
    one_or_each("impulse", [&](const Field& field, const Place& place) { read_impulse(field, place); });
    if (Vec3 wind; fields_->vector({"wind"}, wind))
      add(place_["wind"], [=](Character& character) { return character.set_wind(wind); });
    if (std::vector<WorldCollider> colliders; fields_->object({"world"}, [&] { read_colliders(colliders); }))
      add(place_["world"], [=](Character& character) { return character.set_world(colliders); });
  }

  WorldPoint read_point(const Field& field) {
    Vec3 point;
    fields_->vector(field, point);
    return {point.x, point.y, point.z};
  }

  void read_colliders(std::vector<WorldCollider>& colliders) {
    const auto each = [&](std::string_view key, const auto& read) {
      std::span<char> items;
      fields_->list({key}, items, [&](char&) {
        colliders.push_back(read());
        fields_->number({"friction"}, colliders.back().friction, {0, 10});
      });
    };
    const auto radius = [&] {
      float metres = 0;
      fields_->number(required("radius", ""), metres, not_negative);
      return metres;
    };
    each("planes", [&] {
      Vec3 normal{0, 1, 0};
      fields_->vector(required("normal", ""), normal);
      return WorldCollider::plane(read_point({"point"}), normal);
    });
    each("spheres", [&] {
      const WorldPoint center = read_point({"center"});
      return WorldCollider::sphere(center, radius());
    });
    each("capsules", [&] {
      const WorldPoint a = read_point({"a"}), b = read_point({"b"});
      return WorldCollider::capsule(a, b, radius());
    });
    each("boxes", [&] {
      Vec3 size;
      float turn[4] = {0, 0, 0, 1};
      fields_->vector(required("size", ""), size, not_negative);
      fields_->numbers({"rotation"}, turn);
      return WorldCollider::box(read_point({"center"}), size, {turn[0], turn[1], turn[2], turn[3]});
    });
  }

  /// Reads a rotation or an array.
  void read_long_value(std::string_view name, ParameterType type, const Place& place) {
    const std::size_t width = type == ParameterType::vectors ? 3 : 1;
    std::vector<float> values;
    std::span<char> items;
    const bool given = fields_->list(this_item, items, [&](char&) {
      values.resize(values.size() + width);
      width == 1 ? fields_->number(this_item, values.back())
                 : fields_->numbers(this_item, std::span(values).last(width));
    });
    if (given) add(place, [=](Character& character) { return character.set_values(name, values); });
  }

  void read_parameters() {
    if (std::string_view input; fields_->text({"snapshot_pose"}, input))
      add(place_["snapshot_pose"], [=](Character& character) { return character.snapshot_pose(input); });
    each_member("set", [&](std::string_view name, const Place& place) {
      const Result<ParameterId> id = stand_in_.graph().find_parameter(name);
      const ParameterType type = id ? stand_in_.graph().parameters()[id->value].type : ParameterType::number;
      if (type > ParameterType::vector) return read_long_value(name, type, place);
      if (!id && fields_->is(this_item, Shape::list)) return loading_.error(place, id.error());
      const auto set = [&](auto value) {
        add(place, [=](Character& character) { return character.set(name, value); });
      };
      if (bool flag = false; fields_->flag(this_item, flag)) set(flag ? 1.0F : 0.0F);
      if (float number = 0; fields_->number(this_item, number)) set(number);
      if (Vec3 vector; fields_->vector(this_item, vector)) set(vector);
    });
  }

  /// Reads a time, or an object with the time and the way to get there.
  bool read_seek(float& time, Seek& how) {
    bool given = fields_->number(this_item, time, not_negative);
    fields_->object(this_item, [&] {
      given = fields_->number(required("time", ""), time, not_negative);
      fields_->choice({"how"}, how, {"silently", "playing"});
    });
    return given;
  }

  void read_nodes() {
    each_member("state", [&](std::string_view node, const Place& place) {
      float duration = 0;
      const auto state =
          name_with(this_item, "state", [&] { fields_->number({"duration"}, duration, not_negative); });
      if (!state) return;
      add(place, [=](Character& character) -> Status {
        LISSOM_LET(machine, character.graph().find_node(node));
        return character.set_state(machine, *state, duration);
      });
    });
    each_member("seek", [&](std::string_view node, const Place& place) {
      float time = 0;
      Seek how{};
      if (!read_seek(time, how)) return;
      add(place, [=](Character& character) -> Status {
        LISSOM_LET(player, character.graph().find_node(node));
        return character.seek(player, time, how);
      });
    });
  }

  void read_montage_starts() {
    has_interrupted_ = place_.value["stop"] || place_.value["play"];
    one_or_each("stop", [&](const Field& field, const Place& place) {
      float blend_out = -1;
      const auto montage =
          name_with(field, "montage", [&] { fields_->number({"blend_out"}, blend_out, not_negative); });
      if (montage) add(place, [=](Character& character) { return character.stop(*montage, blend_out); });
    });
    one_or_each("play", [&](const Field& field, const Place& place) {
      PlayOptions options;
      const auto montage = name_with(field, "montage", [&] {
        fields_->number({"rate"}, options.rate);
        fields_->number({"start"}, options.start, not_negative);
        fields_->number({"blend_in"}, options.blend_in, not_negative);
        fields_->number({"blend_out"}, options.blend_out, not_negative);
        fields_->text({"section"}, options.section);
        fields_->text({"slot"}, options.slot);
      });
      if (montage) add(place, [=](Character& character) { return character.play(*montage, options); });
    });
  }

  void read_montage_controls() {
    each_member("montage_rate", [&](std::string_view montage, const Place& place) {
      if (float rate = 1; fields_->number(this_item, rate))
        add(place, [=](Character& character) { return character.set_montage_rate(montage, rate); });
    });
    each_member("next_section", [&](std::string_view montage, const Place& sections) {
      each_member(this_item, sections, [&](std::string_view section, const Place& place) {
        if (std::string_view next; fields_->text(this_item, next) || fields_->is(this_item, Shape::null))
          add(place,
              [=](Character& character) { return character.set_next_section(montage, section, next); });
      });
    });
    each_member("jump_to_section", [&](std::string_view montage, const Place& place) {
      if (std::string_view section; fields_->text(this_item, section))
        add(place, [=](Character& character) { return character.jump_to_section(montage, section); });
    });
    each_member("seek_montage", [&](std::string_view montage, const Place& place) {
      float time = 0;
      if (Seek how{}; read_seek(time, how))
        add(place, [=](Character& character) { return character.seek_montage(montage, time, how); });
    });
  }

  Loading& loading_;
  Character& stand_in_;
  Graph host_ = stand_in_.graph();
  std::map<std::string, Graph> graphs_;
  std::map<std::string, ClipSet> clip_sets_;
  std::size_t graph_changes_ = 0;
  bool has_interrupted_ = false;
  UpdateRate rate_;
  WorldPoint shift_;

  // Of the step being read.
  FieldReader* fields_ = nullptr;
  Place place_;
  double at_ = 0;
};

}  // namespace

std::vector<ScriptAction> read_steps(Loading& loading, const Place& steps, Character& stand_in) {
  std::vector<std::pair<double, std::size_t>> order;
  for (const Json step : steps.value) order.emplace_back(step["at"].number(), order.size());
  std::ranges::sort(order);
  StepReader reader(loading, stand_in);
  for (std::size_t i = 0; i < order.size() && !loading.diagnostics.has_had_enough(); ++i) {
    const Place step = steps.at(order[i].second);
    read_object(loading.diagnostics, step, [&](FieldReader& fields) { reader.read(fields, step); });
  }
  return std::move(reader.actions);
}

}  // namespace lissom
