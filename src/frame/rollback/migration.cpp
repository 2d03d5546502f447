#include "frame/rollback/migration.hpp"

#include <algorithm>
#include <cstring>

#include "graph/inertial/blending.hpp"
#include "graph/montage/warp_state.hpp"
#include "graph/update/readings.hpp"
#include "graph/update/sync.hpp"

namespace lissom {
namespace {

/// The index of the same name in another table, or NameTable::absent.
std::uint32_t translate(const NameTable& from, std::size_t index, const NameTable& to) {
  return to.find(from[index]);
}

const Instance* instance_named(const GraphData& graph, std::string_view path) {
  const auto found = std::find_if(graph.instances.begin(), graph.instances.end(),
                                  [&](const Instance* instance) { return instance->path == path; });
  return found != graph.instances.end() ? *found : nullptr;
}

class Migration {
 public:
  Migration(const Tick& old, const Tick& fresh, PoseProbe& probe, PendingEvents& pending)
      : old_(old),
        fresh_(fresh),
        from_(*old.graph),
        to_(*fresh.graph),
        probe_(probe),
        pending_(pending),
        same_skeleton_(from_.skeleton.fingerprint() == to_.skeleton.fingerprint()) {}

  void run() {
    move_parameters();
    move_inputs();
    for (const Instance* instance : to_.instances) {
      for (const CompiledNode& node : instance->program->nodes) move_node(*instance, node);
      move_sync_groups(*instance);
    }
    move_blends();
    move_spans();
    move_montages();
    for (const GraphReading& reading : to_.readings.items()) move_reading(reading);
  }

 private:
  void move_value(std::size_t from, std::size_t to, std::size_t count) const {
    std::copy_n(old_.at<float>(from_.layout.values) + from, count, fresh_.at<float>(to_.layout.values) + to);
    std::copy_n(old_.at<float>(from_.layout.pending_values) + from, count,
                fresh_.at<float>(to_.layout.pending_values) + to);
  }

  void move_parameters() const {
    for (std::size_t i = 0; i < to_.parameters.size(); ++i) {
      const std::uint32_t old = translate(to_.parameter_names, i, from_.parameter_names);
      if (old == NameTable::absent) continue;
      const ParameterInfo &before = from_.parameters.items()[old], &now = to_.parameters.items()[i];
      if (before.type != now.type) continue;
      move_value(from_.parameter_slots.items()[old], to_.parameter_slots.items()[i],
                 math::min(before.value_count(), now.value_count()));
    }
  }

  /// One that is new is taken from the state, as if the last update had left it.
  void move_reading(const GraphReading& reading) const {
    const bool is_local = reading.what.kind == Reading::state || reading.what.kind == Reading::sync_phase;
    for (const GraphReading& old : from_.readings.items()) {
      if (old.what == reading.what && (!is_local || old.reader->path == reading.reader->path))
        return move_value(old.slot, reading.slot, 1);
    }
    if (reading.what.kind == Reading::curve || reading.owner == nullptr) return;
    fresh_.at<float>(to_.layout.values)[reading.slot] =
        fresh_.at<float>(to_.layout.pending_values)[reading.slot] =
            reading.what.kind == Reading::montage_weight
                ? Montages(to_, fresh_.state).status(MontageId(reading.index)).weight
                : value_of(reading, fresh_);
  }

  void move_inputs() const {
    const std::size_t size = HostInput::size(to_.skeleton.bone_count());
    for (std::size_t i = 0; same_skeleton_ && i < to_.host_inputs.size(); ++i) {
      const std::uint32_t old = translate(to_.host_inputs, i, from_.host_inputs);
      if (old != NameTable::absent)
        std::memcpy(fresh_.state + to_.layout.host_inputs + i * size,
                    old_.state + from_.layout.host_inputs + old * size, size);
    }
  }

  void move_node(const Instance& instance, const CompiledNode& node) const {
    const std::uint32_t index =
        translate(to_.node_names, instance.first_node + node.id.value, from_.node_names);
    if (index == NameTable::absent) return;
    const Instance& old_instance = from_.instance_of(NodeId(index));
    const CompiledNode& old = from_.node(NodeId(index));
    if (old.type->name != node.type->name) return;
    if (has_bit(old_.visited(old_instance), old.id)) set_bit(fresh_.visited(instance), node.id);
    if (has_bit(old_.restarting(old_instance), old.id)) set_bit(fresh_.restarting(instance), node.id);

    const NodePass pass = pass_at(fresh_, instance, node), old_pass = pass_at(old_, old_instance, old);
    // State of a size that settings give may be numbered by bone.
    bool kept = old.settings_hash == node.settings_hash && old.state_size() == node.state_size() &&
                (same_skeleton_ || node.extra_size == 0);
    if (kept) std::memcpy(detail::state_at(pass), detail::state_at(old_pass), node.state_size());
    kept = kept && (node.type->is_valid == nullptr ||
                    node.type->is_valid(node.settings, detail::state_at(pass), pass));
    // The order of a machine's states changes their numbers, though it leaves the settings' hash alone.
    const bool is_same_kind = old.type->describe == node.type->describe;
    if (const auto current = node.type->current_state; kept && is_same_kind && current != nullptr)
      kept =
          current(node.settings, detail::state_at(pass)) == current(old.settings, detail::state_at(old_pass));
    if (kept) return;
    std::memcpy(detail::state_at(pass), &to_.initial_state[instance.state_offset + node.state_offset],
                node.state_size());
    if (is_same_kind && node.type->carry_over != nullptr)
      node.type->carry_over(node.settings, detail::state_at(pass), old.settings, detail::state_at(old_pass));
  }

  /// A blend that is under way runs on, and a node whose linked graph has been swapped starts one.
  void move_blends() {
    for (std::size_t i = 0; same_skeleton_ && i < to_.blends.size(); ++i) {
      const auto& [instance, settings] = to_.blends[i];
      const std::uint32_t index =
          translate(to_.node_names, instance->first_node + settings->node.value, from_.node_names);
      if (index == NameTable::absent || !has_bit(fresh_.visited(*instance), settings->node)) continue;
      const Instance& old_instance = from_.instance_of(NodeId(index));
      const CompiledNode& old = from_.node(NodeId(index));
      const InertialBlend blend = InertialBlend::at(fresh_, i), old_blend = blend_of(old_, old_instance, old);
      if (settings->link && is_swapped(*instance->links[settings->link.value])) {
        capture_old_pose(probe_, old_, {.instance = &old_instance, .node = old.id}, to_, blend,
                         settings->swap_seconds);
      } else if (old_blend && old_blend.clock->phase != InertialClock::idle) {
        copy_blend(from_, old_blend, to_, blend);
      }
      InertialClocks::of(fresh_).any_in_use |= blend.clock->phase != InertialClock::idle ? 1 : 0;
    }
  }

  bool is_swapped(const Instance& linked) const {
    const Instance* old = instance_named(from_, linked.path);
    return old != nullptr && old->program->own().fingerprint != linked.program->own().fingerprint;
  }

  void move_sync_groups(const Instance& instance) {
    const Instance* old_instance = instance_named(from_, instance.path);
    for (std::size_t i = 0; old_instance != nullptr && i < instance.program->sync_groups.size(); ++i) {
      const std::uint32_t old =
          translate(instance.program->sync_groups, i, old_instance->program->sync_groups);
      if (old != NameTable::absent) sync_state(fresh_, instance, i) = sync_state(old_, *old_instance, old);
    }
  }

  /// The clock in the new graph's numbering, if the montage is still there and still has its slot.
  bool move_clock(MontageClock& clock) const {
    const std::uint32_t montage = translate(from_.montage_names, clock.montage, to_.montage_names);
    if (montage == NameTable::absent) return false;
    const GraphMontage& entry = to_.montages.items()[montage];
    const std::uint32_t slot =
        entry.is_clip() ? translate(from_.slot_names, clock.slot, to_.slot_names) : entry.slots[0];
    if (slot == NameTable::absent) return false;
    const double time = math::min<double>(clock.time, entry.montage->duration);
    const auto sections = entry.montage->sections;
    const bool stays = clock.section < sections.size() && time >= sections[clock.section].at &&
                       time <= sections[clock.section].end;
    clock = {time, clock.rate, static_cast<std::uint16_t>(montage), static_cast<std::uint8_t>(slot),
             stays ? clock.section : Route{*entry.montage}.section_at(time)};
    return true;
  }

  /// The new graph's group for what plays in an old one. Of several that are now one, the first has it.
  MontageGroup* heir_of(const MontageGroup& old) const {
    const auto group_for = [&](const MontageGroup& group) {
      MontageClock clock = group.clock;
      return group.is_playing() && move_clock(clock) ? &Montages(to_, fresh_.state).group_of(clock) : nullptr;
    };
    MontageGroup* heir = group_for(old);
    for (const MontageGroup* earlier = Montages(from_, old_.state).groups().data(); earlier != &old;
         ++earlier) {
      if (group_for(*earlier) == heir) return nullptr;
    }
    return heir;
  }

  void move_playing(const MontageGroup& old, MontageGroup& group) const {
    group = old;
    group.was_interrupted = group.fade_count = 0;
    std::fill(std::begin(group.fades), std::end(group.fades), MontageFade{});
    move_clock(group.clock);
    group.shown_time =
        math::min<double>(old.shown_time, Montages(to_, fresh_.state).montage_of(group.clock).duration);
    // An edit may have moved the end at which it was held.
    if (Montages(from_, old_.state).montage_of(old.clock).duration !=
            Montages(to_, fresh_.state).montage_of(group.clock).duration ||
        !Montages(to_, fresh_.state).montage_of(group.clock).holds)
      group.rouse();
    const auto before = Montages(from_, old_.state).montage_of(old.clock).sections,
               now = Montages(to_, fresh_.state).montage_of(group.clock).sections;
    const auto same = [](const Section& a, const Section& b) { return a.name == b.name && a.next == b.next; };
    if (std::equal(before.begin(), before.end(), now.begin(), now.end(), same)) return;
    for (std::size_t i = 0; i < max_sections; ++i)
      group.next[i] = i < now.size() ? now[i].next : Section::none;
  }

  void move_montages() {
    if (from_.group_count == 0) return;
    const Montages old(from_, old_.state);
    Montages fresh(to_, fresh_.state);
    if (to_.group_count > 0) fresh.continue_from(old);
    if (from_.layout.warps != 0 && to_.layout.warps != 0) WarpState::of(fresh_) = WarpState::of(old_);
    for (const Interruption& ended : old.unreported()) pending_.add(interruption_event(from_, ended));
    for (const MontageGroup& group : old.groups()) {
      if (MontageGroup* heir = heir_of(group)) {
        move_playing(group, *heir);
      } else if (group.is_playing()) {
        pending_.add(interruption_event(from_, {group.clock.montage, group.play}));
      }
    }
    for (const MontageGroup& group : old.groups()) {
      for (std::size_t i = 0; i < group.fade_count; ++i) {
        MontageFade fade = group.fades[i];
        MontageGroup* heir = move_clock(fade.clock) ? &fresh.group_of(fade.clock) : nullptr;
        if (heir == nullptr || heir->fade_count == MontageGroup::max_fading) continue;
        heir->fades[heir->fade_count++] = fade;
      }
    }
  }

  bool move_source(Origin& origin) const {
    const bool is_montage = origin.kind() == Origin::montage;
    const std::uint32_t index =
        (is_montage ? to_.montage_names : to_.node_names).find(name_of(from_, origin));
    origin = Origin::of(origin.kind(), index);
    return index != NameTable::absent;
  }

  bool move_owner(Origin& owner) const {
    if (owner.kind() == Origin::node) return owner.index() < from_.nodes.size() && move_source(owner);
    if (owner.kind() == Origin::montage) {
      const auto groups = Montages(from_, old_.state).groups();
      const MontageGroup* heir = owner.index() < groups.size() && groups[owner.index()].was_interrupted == 0
                                     ? heir_of(groups[owner.index()])
                                     : nullptr;
      if (heir != nullptr)
        owner = Origin::of(Origin::montage, heir - Montages(to_, fresh_.state).groups().data());
      return heir != nullptr;
    }
    const Instance& old = from_.instance_of(NodeId(owner.index()));
    const Instance* instance = instance_named(to_, old.path);
    const std::size_t group = owner.index() - old.first_node;
    if (instance == nullptr || group >= old.program->sync_groups.size()) return false;
    const std::uint32_t index = translate(old.program->sync_groups, group, instance->program->sync_groups);
    owner = origin_of_sync_group(*instance, index);
    return index != NameTable::absent;
  }

  void move_spans() {
    if (!from_.has_spans) return;
    for (const OpenSpan& old : OpenSpans::of(old_).items()) {
      OpenSpan span = old;
      OpenSpans& kept = OpenSpans::of(fresh_);
      const bool has_room = to_.has_spans && kept.count < to_.most_spans;
      if (has_room && find_span(to_, span) != nullptr && move_source(span.source) && move_owner(span.owner)) {
        kept[kept.count++] = span;
      } else {
        pending_.add(end_of(from_, old));
      }
    }
  }

  const Tick &old_, &fresh_;
  const GraphData &from_, &to_;
  PoseProbe& probe_;
  PendingEvents& pending_;
  bool same_skeleton_;
};

}  // namespace

bool plays_on_unchanged(const Tick& old, const GraphData& to) noexcept {
  const GraphData& from = *old.graph;
  for (const Instance* instance : from.instances) {
    for (const CompiledNode& node : instance->program->nodes) {
      if (!has_bit(old.visited(*instance), node.id)) continue;
      const std::uint32_t index =
          translate(from.node_names, instance->first_node + node.id.value, to.node_names);
      if (index == NameTable::absent) return false;
      const CompiledNode& twin = to.node(NodeId(index));
      if (twin.settings_hash != node.settings_hash || twin.clips_hash != node.clips_hash) return false;
    }
    const Instance* twin = instance_named(to, instance->path);
    if (twin == nullptr || twin->nodes[twin->program->output.value].name !=
                               instance->nodes[instance->program->output.value].name)
      return false;
  }
  // A montage that is held hides what is under it, for as long as the graph has it.
  const auto is_kept = [&](const MontageGroup& group) {
    return !group.is_playing() ||
           translate(from.montage_names, group.clock.montage, to.montage_names) != NameTable::absent;
  };
  const std::span<MontageGroup> groups = Montages(from, old.state).groups();
  return std::all_of(groups.begin(), groups.end(), is_kept);
}

void migrate(const Tick& old, const Tick& fresh, PoseProbe& probe, PendingEvents& pending) noexcept {
  Migration(old, fresh, probe, pending).run();
}

}  // namespace lissom
