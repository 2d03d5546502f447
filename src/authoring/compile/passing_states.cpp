#include "authoring/compile/passing_states.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "authoring/compile/thresholds.hpp"
#include "graph/compile/compile.hpp"
#include "graph/machine/chart.hpp"
#include "graph/state/graph_data.hpp"
#include "pack/pack.hpp"

namespace lissom {
namespace {

/// Tries a state's conditions on every side of their thresholds. A condition that those do not decide counts
/// as false, and so does any once the work has run out, so that a warning is never wrong.
class ExitTrials {
 public:
  ExitTrials(const Program& program, const Chart& chart, std::size_t& work_left)
      : chart_(chart), work_left_(work_left), values_(program.value_count), slots_(values_.size()) {
    std::iota(slots_.begin(), slots_.end(), 0);
    for (const ProgramParameter& parameter : program.parameters.items()) {
      if (parameter.info.type == ParameterType::flag || parameter.info.type == ParameterType::trigger)
        flags_.insert(parameter.slot);
    }
  }

  bool is_always_left(std::uint16_t state) {
    if (work_left_ == 0) return false;
    ways_.clear();
    std::map<std::uint16_t, std::set<float>> trials;
    for (const auto exits : {chart_.states[state].exits, chart_.wildcards}) {
      for (const std::uint16_t exit : exits) {
        const Transition& way = chart_.transitions[exit];
        const Thresholds thresholds = Thresholds::of(way.when);
        // A way back into the state may be taken before any way out.
        if (!spend(thresholds.steps) || (way.to == state && !way.from_any)) return false;
        if (way.to == state || !chart_.states[way.to].pose || !thresholds.decide_it) continue;
        ways_.push_back({&way.when, thresholds.steps});
        for (const auto& [slot, value] : thresholds.all) {
          const float step = math::max(std::fabs(value) * 2e-7F, 1e-30F);
          trials[slot].insert({value - step, value, value + step});
        }
      }
    }
    for (auto& [slot, values] : trials) {
      if (flags_.contains(slot)) values = {0, 1};
    }
    return is_left_in_all(trials.begin(), trials.end());
  }

 private:
  using Trial = std::map<std::uint16_t, std::set<float>>::const_iterator;

  struct Way {
    const Expression* when = nullptr;
    std::size_t steps = 0;
  };

  bool spend(std::size_t steps) {
    work_left_ -= std::min(work_left_, steps);
    return work_left_ > 0;
  }

  bool is_left_in_all(Trial first, Trial end) {
    if (first == end) {
      const Parameters parameters(values_.data(), slots_.data());
      return std::ranges::any_of(
          ways_, [&](const Way& way) { return spend(way.steps) && parameters.get(*way.when) != 0; });
    }
    return std::ranges::all_of(first->second, [&](float value) {
      values_[first->first] = value;
      return is_left_in_all(std::next(first), end);
    });
  }

  const Chart& chart_;
  std::size_t& work_left_;
  std::vector<float> values_;
  std::vector<std::uint16_t> slots_;
  std::set<std::uint16_t> flags_;
  std::vector<Way> ways_;
};

}  // namespace

void warn_of_passing_states(Loading& loading, const Graph& graph) {
  const NodeType* const machine = find_node_type("state_machine", {});
  std::size_t work_left = 1'000'000;
  for (const Instance* instance : graph.data().instances) {
    const Program& program = *instance->program;
    for (const CompiledNode& node : program.nodes) {
      if (node.type != machine) continue;
      const auto& chart = *static_cast<const Chart*>(node.settings);
      ExitTrials trials(program, chart, work_left);
      for (std::size_t state = 0; state < chart.states.size(); ++state) {
        if (state == chart.initial || !chart.states[state].pose ||
            !trials.is_always_left(static_cast<std::uint16_t>(state)))
          continue;
        Error cause(ErrorCode::bad_input, "state ", Quoted{chart.states[state].name},
                    " is always left at once: whatever the parameters are, a transition out of it is open");
        if (!chart.wildcards.empty()) cause.add(R"(; one from "*" leaves it too)");
        const Place file{program.own().source.file, root_of(program.own().source)};
        loading.warn(file[nodes_field.key][node.name]["states"].at(state),
                     cause.in("node ", Quoted{node.name}));
      }
    }
  }
}

}  // namespace lissom
