#include "lissom/starter.hpp"

#include "authoring/contacts/feet.hpp"
#include "authoring/face/blink.hpp"
#include "authoring/face/eyes.hpp"
#include "authoring/io/text.hpp"
#include "authoring/starter/loose_nodes.hpp"
#include "authoring/starter/springs.hpp"
#include "base/float_mode.hpp"
#include "lissom/retarget.hpp"

namespace lissom {
namespace starter {
namespace {

/// For the first of `words` that starts a word of any clip's name, the plainest such clip: "Run" before
/// "Run_Left", and either before "Gun_Run".
const RawClip* find_clip(const Model& model, std::initializer_list<std::string_view> words) {
  const auto is_lower = [](char letter) { return letter >= 'a' && letter <= 'z'; };
  for (const std::string_view word : words) {
    const RawClip* best = nullptr;
    std::pair<std::size_t, std::size_t> least;
    for (const RawClip& clip : model.clips) {
      const std::string lower = lower_case(clip.name);
      const std::size_t at = lower.find(word);
      if (at == std::string::npos || (at > 0 && is_lower(lower[at - 1]) && is_lower(clip.name[at]))) continue;
      const std::pair extra{at, clip.name.size()};
      if (best != nullptr && extra >= least) continue;
      best = &clip;
      least = extra;
    }
    if (best != nullptr) return best;
  }
  return nullptr;
}

struct Gait {
  std::string name;
  const RawClip* clip = nullptr;
  float from_speed = 0;
};

/// Slowest first. The first plays at any speed below the second's.
std::vector<Gait> find_gaits(const Model& model) {
  const RawClip* idle = find_clip(model, {"idle", "survey", "breath"});
  const RawClip* walk = find_clip(model, {"walk"});
  const RawClip* run = find_clip(model, {"run", "jog", "gallop", "sprint"});
  std::vector<Gait> gaits;
  if (idle != nullptr) gaits.push_back({"idle", idle});
  if (walk != nullptr && walk != idle) gaits.push_back({"walk", walk, 0.1F});
  if (run != nullptr && run != idle && run != walk)
    gaits.push_back({"run", run, walk == nullptr ? 0.1F : 2.5F});
  if (!gaits.empty() || model.clips.empty()) return gaits;
  for (const RawClip& clip : model.clips) {
    if (clip.duration > 0) return {{"play", &clip}};
  }
  return {{"play", model.clips.data()}};
}

std::string state_machine(const std::vector<Gait>& gaits) {
  std::vector<std::string> states, transitions;
  for (std::size_t i = 0; i < gaits.size(); ++i) {
    std::vector<std::string> conditions;
    if (i > 0) conditions.push_back("speed > " + number(gaits[i].from_speed));
    if (i + 1 < gaits.size()) conditions.push_back("speed <= " + number(gaits[i + 1].from_speed));
    states.push_back(fmt::format("{0}: {0}", quoted(gaits[i].name)));
    transitions.push_back(fmt::format(R"({{ "from": "*", "to": {}, "when": {}, "duration": 0.25 }})",
                                      quoted(gaits[i].name), quoted(joined(conditions, " and "))));
  }
  return fmt::format("{{{}}}", lines({R"("type": "state_machine", "initial": )" + quoted(gaits[0].name),
                                      fmt::format(R"("states": {{ {} }})", joined(states, ", ")),
                                      fmt::format(R"("transitions": [{}])", lines(transitions, 6))},
                                     4));
}

std::string model_entry(std::string_view path, const ImportOptions& options) {
  if (options.unit == 0 && options.up == UpAxis::guess) return quoted(path);
  std::string entry = R"({ "file": )" + quoted(path);
  if (options.unit != 0) entry += fmt::format(R"(, "unit": {})", options.unit);
  if (options.up != UpAxis::guess) entry += options.up == UpAxis::y ? R"(, "up": "y")" : R"(, "up": "z")";
  return entry + " }";
}

/// An author who has set up springs has chosen what swings.
void add_dynamics(const Model& model, NodeList& nodes) {
  model.springs.empty() ? add_loose_nodes(model, nodes) : add_springs(model, nodes);
}

void add_slot(NodeList& nodes) {
  nodes.add("action",
            fmt::format(R"({{ "type": "slot", "slot": "action", "input": {} }})", quoted(nodes.last)),
            "Code or a script can play any clip here, once, by its name.");
}

/// What an avatar's file states of its face and its helper bones. Adds the parameters that those nodes read.
void add_avatar_nodes(const Model& model, NodeList& nodes, std::vector<std::string>& parameters) {
  const auto add = [&](const std::string& type, std::string_view keys, std::string_view comment) {
    nodes.add(type, fmt::format(R"({{ "type": "{}", "input": {}{} }})", type, quoted(nodes.last), keys),
              comment);
  };
  if (!model.expressions.empty() && !face::find_blink_curves(model).empty())
    add("blink", "", R"(A "set_curves" node sets any expression by its name. `lissom info` lists them.)");
  if (model.gaze && face::can_look(model)) {
    add("gaze", R"(, "target": "gaze", "space": "world", "weight": "looking")",
        R"(The eyes follow the point "gaze" while "looking" is 1.)");
    parameters.emplace_back(R"("gaze": [0, 0, 0], "looking": 0)");
  }
  if (!model.constraints.empty()) add("constraints", "", "The model's own, for twist bones and the like.");
}

void add_parameters(std::vector<std::string>& members, const std::vector<std::string>& parameters) {
  if (!parameters.empty())
    members.push_back(fmt::format(R"("parameters": {{ {} }})", joined(parameters, ", ")));
}

std::vector<std::string> first_members(std::string_view model_path, const ImportOptions& options,
                                       float tolerance) {
  std::vector<std::string> members{R"("format": 1)"};
  if (!model_path.empty()) members.push_back(R"("model": )" + model_entry(model_path, options));
  if (tolerance > 0) members.push_back(fmt::format(R"("tolerance": {})", tolerance));
  return members;
}

std::string whole_graph(std::vector<std::string> members, const NodeList& nodes) {
  members.push_back(fmt::format(R"("nodes": {{{}}})", lines(nodes.members, 2)));
  members.push_back(R"("output": )" + quoted(nodes.last));
  return '{' + lines(members, 0) + "}\n";
}

}  // namespace
}  // namespace starter

std::string starter_graph(const Model& model, std::string_view model_path, const ImportOptions& options,
                          float tolerance) {
  using starter::quoted;
  const StandardFloatMode float_mode;
  const std::vector<starter::Gait> gaits = starter::find_gaits(model);
  starter::NodeList nodes;
  if (gaits.empty()) {
    nodes.add("rest", R"({ "type": "rest" })",
              R"(The model has no clips. List files that do under "animations", and make this a "clip".)");
  }
  for (const starter::Gait& gait : gaits) {
    nodes.add(gait.name, fmt::format(R"({{ "type": "clip", "clip": {} }})", quoted(gait.clip->name)),
              nodes.members.empty() ? "`lissom info` lists the model's clips and bones." : "");
  }
  if (gaits.size() > 1) nodes.add("move", starter::state_machine(gaits));
  starter::add_slot(nodes);
  std::vector<std::string> parameters;
  if (gaits.size() > 1) parameters.emplace_back(R"("speed": { "number": 0, "quantity": "length" })");
  starter::add_avatar_nodes(model, nodes, parameters);
  starter::add_dynamics(model, nodes);
  std::vector<std::string> members = starter::first_members(model_path, options, tolerance);
  starter::add_parameters(members, parameters);
  return starter::whole_graph(std::move(members), nodes);
}

std::string matching_starter_graph(const Model& model, std::string_view model_path, const StarterTakes& takes,
                                   const ImportOptions& options, float tolerance) {
  const StandardFloatMode float_mode;
  std::vector<std::string> keys{R"("type": "motion_matching", "clips": ["takes/*"])",
                                R"("velocity": "velocity", "facing": "facing")"},
      crouches;
  for (const std::string& name : takes.names) {
    if (lower_case(name).find("crouch") != std::string::npos)
      crouches.push_back(
          fmt::format(R"({{ "clips": {}, "exclude": true }})", starter::quoted("takes/" + name + "*")));
  }
  // Such a take is partly upright, so its name is not enough for a tag. Left in, it would crouch unasked.
  if (!crouches.empty() && crouches.size() < takes.names.size())
    keys.push_back(fmt::format(R"("ranges": [{}])", starter::lines(crouches, 6)));
  starter::NodeList nodes;
  nodes.add("match", '{' + starter::lines(keys, 4) + '}',
            "Both vectors are in world space; a facing of zeros follows the travel. Apply its root motion.");
  starter::add_slot(nodes);
  if (!contacts::find_feet(model.bones, guess_humanoid(model)).empty())
    nodes.add("feet", R"({ "type": "foot_lock", "input": "action" })");
  std::vector<std::string> parameters{R"("velocity": [0, 0, 0], "facing": [0, 0, 0])"};
  starter::add_avatar_nodes(model, nodes, parameters);
  starter::add_dynamics(model, nodes);

  std::vector<std::string> members = starter::first_members(model_path, options, tolerance);
  members.push_back(
      fmt::format(R"("animations": [{{ "file": {}, "prefix": "takes/" }}])", starter::quoted(takes.path)));
  starter::add_parameters(members, parameters);
  return starter::whole_graph(std::move(members), nodes);
}

}  // namespace lissom
