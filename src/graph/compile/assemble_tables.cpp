// The tables that all instances share: of clips, curves, parameters, slots and montages.
#include <algorithm>
#include <bit>

#include "base/hash.hpp"
#include "base/try.hpp"
#include "graph/clips/seams.hpp"
#include "graph/compile/assembler.hpp"
#include "graph/controls/gait.hpp"
#include "graph/controls/legs.hpp"
#include "graph/montage/montage_state.hpp"
#include "pose/interval_cache.hpp"

namespace lissom {

void Assembler::add_clip_set(const ClipSet& set) {
  for (const ClipSet& known : graph_.clip_sets.items()) {
    if (&known.data() == &set.data()) return;
  }
  graph_.clip_sets.push(arena_, set);
  if (!graph_.motion_bone) graph_.motion_bone = set.data().source.motion_bone;
}

Status Assembler::add_clip_sets() {
  for (const Instance* instance : instances()) {
    for (const ClipSet& set : instance->program->clip_sets) add_clip_set(set);
    for (const Socket& socket : instance->program->declarations.sockets) {
      if (graph_.socket_names.add(arena_, socket.name) == graph_.sockets.size())
        graph_.sockets.push(arena_, socket);
    }
  }
  for (const ClipSet& set : graph_.attached) add_clip_set(set);
  if (!graph_.motion_bone) graph_.motion_bone = graph_.skeleton.bone(CompactIndex(0));
  return {};
}

void Assembler::add_to_cache_size(const ClipSet& set) {
  for (const Clip& clip : set.clips()) graph_.interval_cache_size += IntervalCache::size_for(clip.data());
}

Status Assembler::add_curves() {
  NameTable& names = graph_.curve_names;
  for (const Instance* instance : instances()) {
    for (const std::string_view name : instance->program->curves.names()) names.add(arena_, name);
  }
  for (const ClipSet& set : graph_.attached) {
    add_to_cache_size(set);
    for (const Clip& clip : set.clips()) {
      for (std::size_t i = 0; i < clip.curve_count(); ++i) {
        if (names.find(clip.curve_name(i)) == NameTable::absent && !is_found_contact(clip.curve_name(i)))
          names.add(arena_, arena_.copy(clip.curve_name(i)));
      }
    }
    for (const ClipEntry& entry : set.data().entries) {
      for (const AuthoredCurve& curve : entry.curves) names.add(arena_, curve.name);
      has_authored_curves_ |= !entry.curves.empty();
    }
  }
  if (names.size() > max_curves)
    return Error(ErrorCode::over_limit, names.size(), " curves; the limit is ", max_curves);
  graph_.curve_rests = arena_.array<float>(names.size());
  graph_.curve_keys = arena_.array<std::uint64_t>(names.size());
  graph_.curve_buckets = arena_.array<std::uint16_t>(std::bit_ceil(2 * names.size() + 1));
  if (arena_.failed()) return {};
  for (std::size_t i = 0; i < names.size(); ++i) {
    auto at = static_cast<std::size_t>(graph_.curve_keys[i] = hash_text(names[i]));
    while (graph_.curve_buckets[at &= graph_.curve_buckets.size() - 1] != 0) ++at;
    graph_.curve_buckets[at] = static_cast<std::uint16_t>(i + 1);
  }
  for (std::size_t i = instances_.size(); i-- > 0;) {
    const Program& program = *instances()[i]->program;
    for (const CurveRest& curve : program.own().source.curves)
      graph_.curve_rests[names.find(curve.name)] = curve.value;
    for (const CurveRest& curve : program.declarations.curves)
      graph_.curve_rests[names.find(curve.name)] = curve.value;
  }
  add_expressions();
  return find_contact_ankles();
}

void Assembler::add_expressions() {
  NameTable names;
  for (const Instance* instance : instances()) {
    for (const FaceExpression& expression : instance->program->declarations.expressions) {
      if (names.add(arena_, expression.name) == graph_.expressions.size())
        graph_.expressions.push(arena_, {&expression, CurveId(graph_.curve_names.find(expression.name))});
    }
  }
}

Status Assembler::find_contact_ankles() {
  const NameTable& names = graph_.curve_names;
  if (names.find("contact/leftFoot") == NameTable::absent) return {};
  LISSOM_LET(legs, find_legs(graph_.skeleton, arena_.allocator()));
  graph_.contact_ankles = arena_.array<CompactIndex>(names.size());
  for (std::size_t i = 0; i < graph_.contact_ankles.size(); ++i)
    graph_.contact_ankles[i] = ankle_of_contact(legs, names[i]);
  return {};
}

Result<std::uint16_t> Assembler::slot_of(const ProgramParameter& parameter, const Instance& instance) {
  const Program& program = *instance.program;
  const ParameterInfo& info = parameter.info;
  const auto fresh = static_cast<std::uint16_t>(graph_.value_count);
  if (parameter.reading.kind != Reading::none) {
    graph_.readings.push(arena_, {parameter.reading, fresh, parameter.line, &instance});
  } else if (const std::uint32_t known = graph_.parameter_names.add(arena_, info.name);
             known < graph_.parameters.size()) {
    const ParameterInfo& other = graph_.parameters.items()[known];
    if (other.type == info.type && other.value_count() == info.value_count())
      return graph_.parameter_slots.items()[known];
    return Error(ErrorCode::bad_input, program.own().source.file, ":", parameter.line, ": parameter ",
                 Quoted{info.name}, " has another ", other.type == info.type ? "length" : "type",
                 " in the graph that links this one");
  } else {
    graph_.parameters.push(arena_, info);
    graph_.parameter_slots.push(arena_, fresh);
    if (info.type == ParameterType::trigger) graph_.trigger_slots.push(arena_, fresh);
    if (arena_.failed()) return out_of_memory();
  }
  graph_.value_count += static_cast<std::uint32_t>(info.value_count());
  if (graph_.value_count > max_values)
    return Error(ErrorCode::over_limit, "parameters are limited to ", max_values, " numbers");
  return fresh;
}

Status Assembler::add_parameters() {
  for (Instance* instance : instances()) {
    const auto slots = arena_.array<std::uint16_t>(instance->program->value_count + 1);
    if (slots.empty()) return {};
    instance->value_slots = slots.data();
    for (const ProgramParameter& parameter : instance->program->parameters.items()) {
      LISSOM_LET(slot, slot_of(parameter, *instance));
      for (std::size_t i = 0; i < parameter.info.value_count(); ++i)
        slots[parameter.slot + i] = static_cast<std::uint16_t>(slot + i);
    }
  }
  return {};
}

Status Assembler::add_slots() {
  NameTable& names = graph_.slot_names;
  for (const Instance* instance : instances()) {
    for (const std::string_view slot : instance->program->slots.items()) names.add(arena_, slot);
    for (const Montage& montage : instance->program->declarations.montages) {
      for (const MontageTrack& track : montage.tracks) names.add(arena_, track.slot);
    }
  }
  if (names.size() > max_slots)
    return Error(ErrorCode::over_limit, names.size(), " slots; the limit is ", max_slots);
  graph_.slots = arena_.array<GraphSlot>(names.size());
  const auto group_of_slot = arena_.array<std::string_view>(names.size());
  if (arena_.failed()) return {};
  for (Instance* instance : instances()) {
    instance->slots = arena_.array<std::uint16_t>(instance->program->slots.size());
    for (std::size_t i = 0; i < instance->slots.size(); ++i) {
      instance->slots[i] = static_cast<std::uint16_t>(names.find(instance->program->slots.items()[i]));
      graph_.slots[instance->slots[i]].has_node = true;
    }
    for (const SlotGroup& group : instance->program->declarations.slot_groups) {
      for (const std::string_view name : group.slots) {
        if (names.find(name) == NameTable::absent)
          return names.not_found("slot", name).in("slot group ", Quoted{group.name});
        group_of_slot[names.find(name)] = group.name;
      }
    }
  }
  for (std::size_t i = 0; i < names.size(); ++i) {
    const auto first = static_cast<std::size_t>(
        std::find(group_of_slot.begin(), group_of_slot.end(), group_of_slot[i]) - group_of_slot.begin());
    graph_.slots[i].group = group_of_slot[i].empty() || first == i
                                ? static_cast<std::uint8_t>(graph_.group_count++)
                                : graph_.slots[first].group;
  }
  return {};
}

void Assembler::add_montage(const Montage& montage, const Instance* instance) {
  if (graph_.montage_names.add(arena_, montage.name) != graph_.montages.size()) return;
  GraphMontage entry{&montage, instance};
  for (std::size_t i = 0; i < montage.tracks.size(); ++i)
    entry.slots[i] = static_cast<std::uint8_t>(graph_.slot_names.find(montage.tracks[i].slot));
  graph_.montages.push(arena_, entry);
  has_additive_montage_ |= montage.is_additive;
  has_warps_ |= !montage.warps.empty();
  graph_.has_root_motion |= has_warps_;
  for (const MontageTrack& track : montage.tracks) {
    for (const MontageSegment& segment : track.segments)
      graph_.has_root_motion |= segment.clip->has_root_motion;
  }
  most_tracks_ = std::max(most_tracks_, montage.tracks.size());
}

Status Assembler::add_montages() {
  for (const Instance* instance : instances()) {
    for (const Montage& montage : instance->program->declarations.montages) add_montage(montage, instance);
  }
  graph_.declared_montages = graph_.montages.size();
  // With no slot to play them in, a crowd's many small graphs need not each list every clip.
  for (const ClipSet& set :
       graph_.clip_sets.items().first(graph_.group_count > 0 ? graph_.clip_sets.size() : 0)) {
    for (const ClipEntry& entry : set.data().entries) add_montage(entry.montage, graph_.main);
  }
  if (graph_.montages.size() > max_clips)
    return Error(ErrorCode::over_limit, "more than ", max_clips, " montages and clips");
  graph_.most_plays =
      static_cast<std::uint32_t>(graph_.group_count * (MontageGroup::max_fading + 1) * most_tracks_);
  return {};
}

Status Assembler::add_treadmills() {
  if (!graph_.tracks_ground) return {};
  graph_.tracks_remaining = true;  // The same step of update serves both.
  LISSOM_LET(legs, find_legs(graph_.skeleton, arena_.allocator()));
  for (const Instance* instance : instances()) {
    for (const ClipRef clip : instance->program->clips.items()) {
      LISSOM_LET(gait, measure_gait(clip->clip, legs, clip->loop_start, arena_.allocator()));
      if (gait.in_place != Vec3{}) graph_.treadmills.push(arena_, {clip, gait.in_place});
    }
  }
  return {};
}

Status Assembler::add_snapping_clips() {
  if (!graph_.simulates) return {};
  LISSOM_LET(first, Pose::create(graph_.skeleton, arena_.allocator()));
  LISSOM_LET(late, Pose::create(graph_.skeleton, arena_.allocator()));
  LISSOM_LET(last, Pose::create(graph_.skeleton, arena_.allocator()));
  for (const Instance* instance : instances()) {
    for (const ClipRef clip : instance->program->clips.items()) {
      if (snaps_at_seam(*clip, first, late, last)) graph_.snapping_clips.push(arena_, clip);
    }
  }
  return {};
}

}  // namespace lissom
