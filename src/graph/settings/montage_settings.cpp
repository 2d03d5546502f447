#include "graph/clips/held_frame.hpp"
#include "graph/settings/file_settings.hpp"

namespace lissom {
namespace {

void describe_segment(Fields& fields, MontageSegment& segment) {
  if (fields.is(this_item, Shape::text)) fields.clip(this_item, segment.clip);
  if (!fields.is(this_item, Shape::object)) return;
  fields.object(this_item, [&] {
    float to = 0;
    fields.clip(required("clip", "What to play."), segment.clip);
    fields.number({"from", "Seconds into the clip."}, segment.from, not_negative);
    if (fields.number({"to", "Seconds into the clip; by default its end."}, to, not_negative))
      segment.to = to;
    fields.number({"rate", "Speed of play."}, segment.rate, {1e-3F, 1e3F});
    fields.text({"name", R"(Of its section under "sections": "clips"; by default the clip's.)"},
                segment.name);
  });
}

/// Returns whether any of its keys were there.
bool describe_track(Fields& fields, MontageTrack& track) {
  ClipRef only = nullptr;
  const Field clip{"clip", "What it plays."};
  const bool has_slot = fields.text({"slot", "Where it plays."}, track.slot);
  const bool has_one = fields.is(clip, Shape::text);
  fields.clip(clip, only);
  const bool has_many = fields.list({"clips", "Several clips, one after another."}, track.segments,
                                    [&](MontageSegment& segment) { describe_segment(fields, segment); });
  if (!fields.reading() || (!has_slot && !has_one && !has_many)) return false;
  if (track.slot.empty()) fields.error("", Error(ErrorCode::bad_input, R"(a montage needs a "slot")"));
  if (has_one == !track.segments.empty())
    fields.error("", Error(ErrorCode::bad_input, R"(a montage needs either a "clip" or "clips")"));
  if (has_one) {
    track.segments = fields.array<MontageSegment>(1);
    for (MontageSegment& segment : track.segments) segment.clip = only;
  }
  return true;
}

void lay_out_tracks(Fields& fields, Montage& montage) {
  if (montage.tracks.empty())
    fields.error("", Error(ErrorCode::bad_input, R"(a montage needs a "slot" and a "clip")"));
  if (montage.tracks.size() > max_tracks)
    fields.error("tracks", Error(ErrorCode::over_limit, "a montage has at most ", max_tracks, " tracks"));
  for (const MontageTrack& track : montage.tracks) {
    for (const MontageTrack* earlier = montage.tracks.data();
         earlier != &track && montage.tracks.size() <= max_tracks; ++earlier) {
      if (earlier->slot == track.slot)
        fields.error("tracks", Error(ErrorCode::bad_input, "two tracks play in slot ", Quoted{track.slot}));
    }
    float time = 0;
    for (MontageSegment& segment : track.segments) {
      if (segment.clip == nullptr) continue;
      segment.to = segment.to < 0 ? segment.clip->duration : math::min(segment.to, segment.clip->duration);
      if (segment.from > segment.to) {
        fields.error("", Error(ErrorCode::bad_input, "its part of ", Quoted{segment.clip->clip.name()},
                               " starts after it ends"));
      }
      segment.start = time;
      segment.end = time += (segment.to - segment.from) / segment.rate;
    }
    montage.duration = math::max(montage.duration, time);
  }
}

/// How long, from the section's start, every track that plays there is still before its clip's loop start.
float lead_in_of(const Montage& montage, const Section& section) {
  constexpr float typed = 1e-3F;  // A section's time may be given to three decimals.
  float until = section.end;
  for (const MontageTrack& track : montage.tracks) {
    for (const MontageSegment& segment : track.segments) {
      if (segment.end <= section.at + typed) continue;
      until = math::min(until, segment.start + (segment.clip->loop_start - segment.from) / segment.rate);
      break;
    }
  }
  return until > section.at + typed && until < section.end ? until - section.at : 0;
}

std::uint8_t motion_track_of(const Montage& montage) {
  for (std::size_t i = 0; i < montage.tracks.size(); ++i) {
    for (const MontageSegment& segment : montage.tracks[i].segments) {
      if (segment.clip->has_root_motion) return static_cast<std::uint8_t>(i);
    }
  }
  return 0;
}

struct SectionSettings {
  std::string_view name, next;
  float at = 0;
  bool has_next = false;
};

void link_sections(Fields& fields, Montage& montage, std::span<const SectionSettings> given) {
  if (given.size() >= max_sections)
    return fields.error(
        "sections", Error(ErrorCode::over_limit, "a montage has at most ", max_sections - 1, " sections"));
  const std::size_t unnamed = given.empty() || given[0].at > 0 ? 1 : 0;
  montage.sections = fields.array<Section>(unnamed + given.size());
  for (std::size_t i = 0; i < montage.sections.size(); ++i) {
    Section& section = montage.sections[i];
    const SectionSettings settings = i < unnamed ? SectionSettings{"", ""} : given[i - unnamed];
    const bool last = i + 1 == montage.sections.size();
    section = {settings.name, settings.at, last ? montage.duration : given[i + 1 - unnamed].at};
    section.lead_in = lead_in_of(montage, section);
    if (!last && !settings.has_next) section.next = static_cast<std::uint8_t>(i + 1);
    if (i >= unnamed && section.end <= section.at) {
      fields.error("sections", Error(ErrorCode::bad_input, "section ", Quoted{section.name},
                                     " must start before the next one, and before the montage ends at ",
                                     montage.duration, " s"));
    }
    Suggestion suggestion(settings.next);
    for (std::size_t other = 0; other < given.size(); ++other) {
      suggestion.consider(given[other].name);
      if (!settings.next.empty() && given[other].name == settings.next)
        section.next = static_cast<std::uint8_t>(unnamed + other);
      if (other + unnamed < i && given[other].name == section.name) {
        fields.error("sections",
                     Error(ErrorCode::bad_input, "section ", Quoted{section.name}, " is there twice"));
      }
    }
    if (!settings.next.empty() && section.next == Section::none)
      fields.error("sections", suggestion.not_found("section"));
  }
}

/// One for each clip of the first track.
std::span<SectionSettings> sections_of_clips(Fields& fields, const Montage& montage) {
  if (montage.tracks.empty()) return {};
  const std::span<const MontageSegment> segments = montage.tracks[0].segments;
  const auto sections = fields.array<SectionSettings>(segments.size());
  for (std::size_t i = 0; i < sections.size(); ++i)
    sections[i] = {segments[i].name.empty() ? segments[i].clip->montage.name : segments[i].name, "",
                   segments[i].start};
  return sections;
}

void describe_blends(Fields& fields, Montage& montage) {
  fields.number({"blend_in", "Seconds that it takes to come in."}, montage.blend_in, not_negative);
  fields.number({"blend_out", "Seconds that it takes to go out."}, montage.blend_out, not_negative);
  fields.choice({"blend", "An inertial montage cuts in and out, and lets the difference decay."},
                montage.blend, {"crossfade", "inertial"});
  fields.number({"blend_between", "Seconds over which a jump between its clips or sections is smoothed."},
                montage.blend_between, not_negative);
  fields.number(
      {"blend_out_trigger",
       "Seconds before its end at which it starts to go out. By default a fade ends as the montage does, "
       "and an inertial blend starts then."},
      montage.blend_out_trigger, not_negative);
  if (fields.text({"blend_out_event", "An event to fire as it starts to go out, unless it is interrupted."},
                  montage.blend_out_event) &&
      montage.blend_out_event.starts_with('@')) {
    fields.error("blend_out_event",
                 Error(ErrorCode::bad_input, "names that start with @ are the runtime's own"));
  }
  fields.flag({"hold", "Keeps its last pose until it is stopped."}, montage.holds);
}

void describe_additive(Fields& fields, Montage& montage) {
  fields.flag({"additive", "Adds its difference from `base` to the slot's input, and gives no root motion."},
              montage.is_additive);
  HeldFrame base;
  montage.has_base = base.describe_as_base(
      fields, "What an additive montage is measured from; by default its own first frame.");
  montage.base = base.clip;
  montage.base_time = base.time;
  fields.flag({"mesh_space_rotation", "An additive montage adds its rotations in model space."},
              montage.model_rotation);
  if (fields.reading() && !montage.is_additive && (montage.has_base || montage.model_rotation)) {
    fields.error("",
                 Error(ErrorCode::bad_input, R"("base" and "mesh_space_rotation" need "additive": true)"));
  }
}

}  // namespace

void describe_montage(Fields& fields, Montage& montage) noexcept {
  MontageTrack only;
  const bool has_one = describe_track(fields, only);
  const bool has_many =
      fields.list({"tracks", "For several slots at once, each with its own clips."}, montage.tracks,
                  [&](MontageTrack& track) {
                    if (!describe_track(fields, track))
                      fields.error("", Error(ErrorCode::bad_input, R"(a track needs a "slot" and a "clip")"));
                  });
  fields.number({"rate", "Speed of play; below 0 plays backwards."}, montage.rate, {-1e3F, 1e3F});
  describe_blends(fields, montage);
  describe_additive(fields, montage);
  describe_events(fields, montage.events);
  describe_curves(fields, montage.curves);
  describe_warps(fields, montage.warps);
  std::span<SectionSettings> sections;
  const Field parts{"sections", R"(Named parts, in order, or "clips" for one for each of its clips.)"};
  int only_choice = 0;
  const bool by_clip = fields.is(parts, Shape::text) && fields.choice(parts, only_choice, {"clips"});
  fields.list(parts, sections, [&](SectionSettings& section) {
    const Field next{"next", "The section that follows, or null to end; by default the next in order."};
    fields.text(required("name", "What code calls it."), section.name);
    fields.number(required("at", "Seconds."), section.at, not_negative);
    section.has_next = fields.is(next, Shape::null);
    if (fields.is(next, Shape::text)) section.has_next = fields.text(next, section.next);
  });
  if (!fields.reading()) return;

  if (has_one && has_many)
    fields.error("tracks", Error(ErrorCode::bad_input, R"(a montage has "tracks" or a "slot", not both)"));
  if (has_one) {
    montage.tracks = fields.array<MontageTrack>(1);
    for (MontageTrack& track : montage.tracks) track = only;
  }
  lay_out_tracks(fields, montage);
  for (const MontageTrack& track : montage.tracks) {
    // With a clip unknown, so is the duration.
    for (const MontageSegment& segment : track.segments) {
      if (segment.clip == nullptr) return;
    }
  }
  link_sections(fields, montage, by_clip ? sections_of_clips(fields, montage) : sections);
  montage.motion_track = motion_track_of(montage);
  settle_warps(fields, montage);
  if (const EventDefinition* late = settle_events(montage.events, montage.duration)) {
    fields.warn("events", Error(ErrorCode::bad_input, "event ", Quoted{late->name},
                                " never fires: the montage ends at ", montage.duration, " s"));
    montage.events = montage.events.first(late - montage.events.data());
  }
}

}  // namespace lissom
