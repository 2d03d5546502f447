// Warnings that need the whole graph.
#include <algorithm>

#include "graph/compile/compile.hpp"
#include "graph/state/events.hpp"
#include "graph/state/graph_data.hpp"

namespace lissom {

void warn_of_loose_ends(const GraphData& graph, Diagnostics& diagnostics) noexcept {
  const auto is_used = [&](std::string_view name) {
    return std::any_of(graph.instances.begin(), graph.instances.end(), [&](const Instance* instance) {
      const auto all = instance->program->parameters.items();
      return std::any_of(all.begin(), all.end(), [&](const ProgramParameter& other) {
        return other.used && other.info.name == name;
      });
    });
  };
  if (graph.events_wanted > max_frame_events || graph.most_spans == max_open_spans) {
    diagnostics.report(Severity::warning,
                       Error(ErrorCode::over_limit, graph.main->program->own().source.file,
                             ": a long frame may lose events: its clips can fire ", graph.events_wanted,
                             " in two seconds, and a frame holds ", max_frame_events, ", with ",
                             max_open_spans, " spans open at once"));
  }
  for (const Instance* instance : graph.instances) {
    const auto warn = [&](std::uint32_t line, const auto&... cause) {
      diagnostics.report(Severity::warning, Error(ErrorCode::bad_input, instance->program->own().source.file,
                                                  ":", line, ": ", cause...));
    };
    for (const ProgramParameter& parameter : instance->program->parameters.items()) {
      if (!parameter.used && !is_used(parameter.info.name))
        warn(parameter.line, "parameter ", Quoted{parameter.info.name}, " is unused");
    }
    for (const Montage& montage : instance->program->declarations.montages) {
      for (const MontageTrack& track : montage.tracks) {
        if (graph.slots[graph.slot_names.find(track.slot)].has_node) continue;
        Suggestion suggestion(track.slot);
        for (std::size_t i = 0; i < graph.slots.size(); ++i) {
          if (graph.slots[i].has_node) suggestion.consider(graph.slot_names[i]);
        }
        warn(montage.line, "montage ", Quoted{montage.name},
             " will not show: ", suggestion.not_found("slot node for").message());
      }
    }
  }
}

}  // namespace lissom
