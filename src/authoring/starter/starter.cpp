#include "lissom/starter.hpp"

#include <algorithm>

#include "authoring/contacts/feet.hpp"
#include "authoring/face/blink.hpp"
#include "authoring/face/eyes.hpp"
#include "authoring/io/paths.hpp"
#include "authoring/io/text.hpp"
#include "authoring/starter/loose_nodes.hpp"
#include "authoring/starter/springs.hpp"
#include "base/float_mode.hpp"
#include "lissom/clip_edit.hpp"
#include "lissom/retarget.hpp"

namespace lissom {
namespace starter {
namespace {

/// A clip, by the name that it has in the graph.
struct Offer {
  std::string name;
  const RawClip* clip = nullptr;
  const Model* file = nullptr;  ///< Null for the model's own.
};

/// Returns the entries of "animations". Tools give every take one name, so clips are named after their files.
std::vector<std::string> offer_files(std::span<const StarterFile> files, std::vector<Offer>& offers) {
  const auto moves = [](const RawClip& clip) { return !clip.tracks.empty() || !clip.curves.empty(); };
  std::vector<std::string> entries;
  for (const auto& [path, model] : files) {
    const auto takes = model != nullptr ? std::ranges::count_if(model->clips, moves) : 0;
    if (takes == 0) continue;
    std::string stem(stem_of(path));
    const auto is_taken = [&](const Offer& offer) {
      return offer.name == stem || offer.name.starts_with(stem + '/');
    };
    for (int number = 2; std::ranges::any_of(offers, is_taken); ++number)
      stem = fmt::format("{}_{}", stem_of(path), number);
    entries.push_back(fmt::format(R"({{ "file": {}, "{}": {} }})", quoted(path),
                                  takes == 1 ? "name" : "prefix",
                                  starter::quoted(takes == 1 ? stem : stem + '/')));
    for (const RawClip& clip : model->clips) {
      if (moves(clip)) offers.push_back({takes == 1 ? stem : stem + '/' + clip.name, &clip, model});
    }
  }
  return entries;
}

/// For the first of `words` that starts a word of any clip's name, the plainest such clip: "Run" before
/// "Run_Left", and either before "Gun_Run".
const Offer* find_clip(std::span<const Offer> offers, std::initializer_list<std::string_view> words) {
  const auto is_lower = [](char letter) { return letter >= 'a' && letter <= 'z'; };
  for (const std::string_view word : words) {
    const Offer* best = nullptr;
    std::pair<std::size_t, std::size_t> least;
    for (const Offer& clip : offers) {
      const std::string lower = lower_case(clip.name);
      // The name of a file with several clips says nothing of any one.
      const std::size_t at = lower.find(word, clip.file != nullptr ? lower.find('/') + 1 : 0);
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
  const Offer* clip = nullptr;
  float from_speed = 0;
};

/// Slowest first. The first plays at any speed below the second's.
std::vector<Gait> find_gaits(std::span<const Offer> offers) {
  const Offer* idle = find_clip(offers, {"idle", "survey", "breath"});
  // In a capture's name it is an idle, where a model's "Stand" may well be getting up.
  if (const Offer* stand = find_clip(offers, {"stand"});
      idle == nullptr && stand != nullptr && stand->file != nullptr) {
    const std::string name = lower_case(stand->name);
    if (name.ends_with("stand") && !name.ends_with("tostand") && !name.ends_with("to_stand")) idle = stand;
  }
  const Offer* walk = find_clip(offers, {"walk"});
  const Offer* run = find_clip(offers, {"run", "jog", "gallop", "sprint"});
  std::vector<Gait> gaits;
  if (idle != nullptr) gaits.push_back({"idle", idle});
  if (walk != nullptr && walk != idle) gaits.push_back({"walk", walk, 0.1F});
  if (run != nullptr && run != idle && run != walk)
    gaits.push_back({"run", run, walk == nullptr ? 0.1F : 2.5F});
  if (!gaits.empty() || offers.empty()) return gaits;
  for (const Offer& offer : offers) {
    if (offer.clip->duration > 0) return {{"play", &offer}};
  }
  return {{"play", offers.data()}};
}

/// What makes a cycle on the spot of a walk or a run that travels, or of a captured idle; empty for any
/// other.
std::string cycle_settings(const Gait& gait) {
  const auto& [name, clip, file] = *gait.clip;
  if (file != nullptr && file->format == "BVH" && gait.name == "idle")
    return starter::quoted(name) + R"(: { "center": true, "close_loop": true })";
  if (file == nullptr || gait.from_speed == 0) return "";
  const BoneIndex bone = find_motion_bone(file->bones, {clip, 1});
  if (!bone) return "";
  const BoundClip bound(*clip, file->bones, index_names(file->bones));
  const Vec3 start = column(bound.model(bone, 0), 3);
  float farthest = 0;
  for (int step = 1; step <= 8; ++step) {
    const Vec3 moved = column(bound.model(bone, clip->duration * step / 8.0), 3) - start;
    farthest = math::max(farthest, length(Vec3{moved.x, 0, moved.z}));
  }
  if (farthest < 0.25F * math::max(start.y, 0.4F)) return "";
  const bool has_lap = find_loop(*clip, file->bones, bone).ok();
  return fmt::format(R"({}: {{ "in_place": true{} }})", starter::quoted(name),
                     has_lap ? R"(, "find_loop": true, "center": true)" : "");
}

std::string state_machine(const std::vector<Gait>& gaits) {
  std::vector<std::string> states, transitions;
  for (std::size_t i = 0; i < gaits.size(); ++i) {
    std::vector<std::string> conditions;
    if (i > 0) conditions.push_back("speed > " + number(gaits[i].from_speed));
    if (i + 1 < gaits.size()) conditions.push_back("speed <= " + number(gaits[i + 1].from_speed));
    states.push_back(fmt::format("{0}: {0}", quoted(gaits[i].name)));
    // From "*", they would also take the character straight out of any state that is added later.
    std::vector<std::string> others;
    for (const Gait& other : gaits) {
      if (&other != &gaits[i]) others.push_back(quoted(other.name));
    }
    transitions.push_back(fmt::format(R"({{ "from": [{}], "to": {}, "when": {}, "duration": 0.25 }})",
                                      joined(others, ", "), quoted(gaits[i].name),
                                      quoted(joined(conditions, " and "))));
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
                          float tolerance, std::span<const StarterFile> files) {
  using starter::quoted;
  const StandardFloatMode float_mode;
  std::vector<starter::Offer> offers;
  offers.reserve(model.clips.size());
  for (const RawClip& clip : model.clips) offers.push_back({clip.name, &clip});
  const std::vector<std::string> animations = starter::offer_files(files, offers);
  const std::vector<starter::Gait> gaits = starter::find_gaits(offers);
  std::vector<std::string> cycles;
  starter::NodeList nodes;
  if (gaits.empty()) {
    nodes.add("rest", R"({ "type": "rest" })",
              R"(The model has no clips. List files that do under "animations", and make this a "clip".)");
  }
  for (const starter::Gait& gait : gaits) {
    nodes.add(gait.name, fmt::format(R"({{ "type": "clip", "clip": {} }})", quoted(gait.clip->name)),
              nodes.members.empty() ? "`lissom info` lists the model's clips and bones." : "");
    if (std::string cycle = starter::cycle_settings(gait); !cycle.empty()) cycles.push_back(std::move(cycle));
  }
  if (gaits.size() > 1) nodes.add("move", starter::state_machine(gaits));
  starter::add_slot(nodes);
  std::vector<std::string> parameters;
  if (gaits.size() > 1) parameters.emplace_back(R"("speed": { "number": 0, "quantity": "length" })");
  starter::add_avatar_nodes(model, nodes, parameters);
  starter::add_dynamics(model, nodes);
  std::vector<std::string> members = starter::first_members(model_path, options, tolerance);
  if (!animations.empty())
    members.push_back(fmt::format(R"("animations": [{}])", starter::lines(animations, 2)));
  if (!cycles.empty()) members.push_back(fmt::format(R"("clips": {{{}}})", starter::lines(cycles, 2)));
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
