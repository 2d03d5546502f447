#include "scene.hpp"

#include "authoring/io/paths.hpp"
#include "base/try.hpp"
#include "console.hpp"
#include "model_options.hpp"
#include "threads.hpp"

namespace lissom::cli {
namespace {

void print_message(void* scene, Severity severity, std::string_view message) {
  if (severity == Severity::warning) ++static_cast<Scene*>(scene)->warnings;
  constexpr std::string_view labels[] = {"note: ", "warning: ", ""};
  report(std::string(labels[static_cast<int>(severity)]).append(message));
}

Status load_into(Scene& scene, const Arguments& arguments, const GraphFileOptions& options) {
  if (arguments.has("--clips")) {
    LISSOM_LET(clips, load_clip_set(arguments.text("GRAPH"), options));
    scene.clips = clips;
    return {};
  }
  const auto start = std::chrono::steady_clock::now();
  LISSOM_LET(graph, load_graph(arguments.text("GRAPH"), options));
  scene.load_milliseconds =
      std::chrono::duration<float, std::milli>(std::chrono::steady_clock::now() - start).count();
  scene.graph = graph;
  if (!arguments.has("--script")) return {};
  LISSOM_LET(script, Script::load(arguments.text("--script"), graph, options));
  scene.script = script;
  return {};
}

}  // namespace

Option script_option() {
  return {.names = "--script",
          .help = "A JSON file of timed inputs and a path to move along",
          .takes = Takes::text,
          .value_name = "FILE"};
}

Option fps_option() {
  return {.names = "--fps",
          .help = "Frames a second",
          .takes = Takes::number,
          .value_name = "N",
          .fallback = "60",
          .least = 0.001,
          .most = 100'000};
}

Option seconds_option() {
  return {.names = "--seconds",
          .help = "The time of the last frame",
          .takes = Takes::number,
          .value_name = "T",
          .fallback = "1",
          .least = 0,
          .most = 1e6};
}

Option seed_option() {
  return {.names = "--seed",
          .help = "For random players and gusts",
          .takes = Takes::whole_number,
          .value_name = "N",
          .fallback = "0",
          .least = 0,
          .most = UINT32_MAX};
}

std::vector<Option> with_graph_options(std::vector<Option> own) {
  own.insert(own.begin(), {.names = "GRAPH", .help = "A graph's JSON file, or a pack", .takes = Takes::text});
  own.push_back(tolerance_option());
  own.push_back(outside_files_option());
  return own;
}

Result<Scene> read_scene(const Arguments& arguments) {
  Scene scene;
  const Threads threads(static_cast<std::size_t>(arguments.number("--threads")));
  ProgressBar bar("loading " + std::string(file_name_of(arguments.text("GRAPH"))));
  GraphFileOptions options{.graph = {.reporter = {print_message, &scene}},
                           .import = import_options(arguments),
                           .compress = compress_options(arguments),
                           .files = &scene.files,
                           .parallel_for = threads.parallel_for()};
  if (arguments.has("--convention"))
    options.graph.convention = *find_convention(arguments.text("--convention"));
  options.import.progress = [&](double fraction) { bar.show(fraction); };
  if (const Status loaded = load_into(scene, arguments, options); !loaded)
    return Error(loaded.error().code());
  return scene;
}

std::uint64_t frame_count(const Arguments& arguments) {
  return FrameClock{arguments.number("--fps")}.count(arguments.number("--seconds"));
}

Status play_scene(const Scene& scene, const Arguments& arguments, CharacterOptions options,
                  const FrameHandler& handle) {
  options.apply_root_motion = !scene.script.has_path();
  LISSOM_LET(character, Character::create(scene.graph, options));
  const FrameClock clock{arguments.number("--fps")};
  const std::uint64_t count = frame_count(arguments);
  ProgressBar bar("playing");
  for (std::uint64_t frame = 0; frame < count; ++frame) {
    LISSOM_TRY(scene.script.apply(character, clock.time_before(frame), clock.time(frame)));
    LISSOM_TRY(character.tick(clock.step(frame)));
    LISSOM_TRY(handle(character, frame, clock.time(frame)));
    bar.show(static_cast<double>(frame) / static_cast<double>(count));
  }
  return {};
}

}  // namespace lissom::cli
