// Random lists of tasks against the reference, and their pinned bits.
#include "pose/executor.hpp"

#include <algorithm>
#include <deque>

#include "clip/clip_data.hpp"
#include "lissom/skinning.hpp"
#include "pose/interval_cache.hpp"
#include "pose/random.hpp"
#include "pose/reference.hpp"
#include "skeleton/skeleton_data.hpp"

namespace lissom::test {
namespace {

using reference::Locals;

struct Assets {
  Assets(std::uint64_t seed, std::size_t bones)
      : random(seed), skeleton(random.skeleton(bones)), stored(random.pose(skeleton)) {
    for (const bool only_rotations : {false, true, false, true}) {
      const Compression compression = clips.size() == 1 ? Compression::smallest : Compression::fastest;
      clips.push_back(must(compress(random.clip(skeleton, 3, only_rotations, clips.empty()), skeleton,
                                    {.tolerance = 0.002F, .compression = compression})));
    }
  }

  Random random;
  Skeleton skeleton;
  Pose stored;
  std::vector<Clip> clips;
};

/// Moves the first bone by the other pose's last.
void nudge(std::span<const CustomCall> calls, std::span<std::byte> /*scratch*/) {
  for (const CustomCall& call : calls) {
    const CompactIndex first(0), last(call.other.size() - 1);
    call.pose.set_translation(first, call.pose.translation(first) + call.other.translation(last));
  }
}
constexpr CustomTask nudges[] = {{.run = nudge}, {.run = nudge, .batched = true}};

/// One character's tasks, each with the pose that it should make.
class List {
 public:
  explicit List(Assets& assets)
      : bones(assets.skeleton.bones_at_lod(assets.random.below(2))), assets_(assets), random_(assets.random) {
    make(static_cast<int>(random_.below(4)));
  }

  std::size_t bones;
  std::vector<Task> tasks;
  std::vector<Locals> expected;
  bool is_well_conditioned = true;

 private:
  TaskIndex add(Task task, std::vector<TaskInput> inputs, Locals pose) {
    task.readers = 1;
    task.input_count = static_cast<std::uint16_t>(inputs.size());
    task.inputs = inputs_.emplace_back(std::move(inputs)).data();
    tasks.push_back(task);
    pose.resize(bones);
    expected.push_back(std::move(pose));
    return static_cast<TaskIndex>(tasks.size() - 1);
  }

  /// A new pose or, now and then, one that something else reads too.
  TaskIndex input(int depth) {
    const auto old = static_cast<TaskIndex>(random_.below(tasks.size() + 1));
    if (old == tasks.size() || tasks[old].kind == TaskKind::difference || !random_.one_in(5))
      return make(depth - 1);
    ++tasks[old].readers;
    return old;
  }

  TaskIndex make(int depth) {
    switch (depth == 0 ? 4 + random_.below(3) : random_.below(4)) {
      case 0: return blend(depth);
      case 1: return layer(depth);
      case 2: return additive(depth);
      case 3: return custom(depth);
      case 4: return pose();
      default: return clip();
    }
  }

  TaskIndex pose() {
    const ConstPoseView source = random_.one_in(2) ? rest_pose(assets_.skeleton) : assets_.stored;
    Task task;
    task.groups = source.groups();
    return add(task, {}, reference::read(source));
  }

  TaskIndex clip() {
    const Clip& played = assets_.clips[random_.below(assets_.clips.size())];
    Task task{.kind = TaskKind::clip, .time = random_.number(0, played.duration())};
    task.clip = &played.data();
    const Pose sampled = must(Pose::create(assets_.skeleton));
    played.sample(task.time, sampled);
    return add(task, {}, reference::read(sampled));
  }

  TaskIndex blend(int depth) {
    std::vector<TaskInput> inputs(2 + random_.below(4));
    std::vector<Locals> poses;
    std::vector<double> weights;
    float left = 1;
    for (TaskInput& next : inputs) {
      next = {input(depth), &next == &inputs.back() ? left : left * random_.number(0.2F, 0.6F)};
      left -= next.weight;
      poses.push_back(expected[next.task]);
      weights.push_back(next.weight);
    }
    return add({.kind = TaskKind::blend}, inputs, reference::blend(poses, weights));
  }

  TaskIndex layer(int depth) {
    const Task task{
        .kind = TaskKind::layer, .model_rotation = random_.one_in(2), .model_scale = random_.one_in(3)};
    const auto in_space = [&](TaskIndex source) {
      return reference::accumulated(assets_.skeleton, expected[source], task.model_rotation,
                                    task.model_scale);
    };
    std::vector<TaskInput> inputs{{input(depth)}};
    Locals result = in_space(inputs[0].task);
    const std::size_t all = assets_.skeleton.bone_count(), split = random_.one_in(2) ? 0 : random_.below(all);
    for (const auto& [first, end] : {std::pair<std::size_t, std::size_t>{0, split}, {split, all}}) {
      if (first == end || (inputs.size() == 2 && random_.one_in(2))) continue;
      std::vector<float>& weights = weights_.emplace_back(random_.mask(end));
      // A layer that replaces all but the first bones needs model space for those alone.
      const bool replaces = random_.one_in(3);
      if (replaces) std::fill(weights.begin() + random_.below(end), weights.end(), 1.0F);
      std::fill_n(weights.begin(), first, 0.0F);
      weights.resize(group_count(all) * BoneGroup::width);
      masks_.push_back({weights.data(), static_cast<std::uint16_t>(first / BoneGroup::width),
                        static_cast<std::uint16_t>(group_count(end))});
      const BoneMask* mask = &masks_.back();
      inputs.push_back({input(depth), replaces ? 1 : random_.number(0.1F, 1), mask});
      std::vector<double> amounts(weights.begin(), weights.end());
      for (double& amount : amounts) amount *= inputs.back().weight;
      result = reference::layer(result, in_space(inputs.back().task), amounts);
    }
    // In model space, a mirrored bone and a plain one can blend to a scale of nearly 0, which no float
    // divides well.
    const bool shrinks = std::ranges::any_of(
        result, [](const reference::Local& bone) { return std::fabs(bone.scale[1]) < 0.05; });
    is_well_conditioned &= !task.model_scale || !shrinks;
    return add(task, inputs,
               reference::separated(assets_.skeleton, result, task.model_rotation, task.model_scale));
  }

  TaskIndex additive(int depth) {
    const bool model = random_.one_in(2);
    const auto in_space = [&](TaskIndex source) {
      return reference::accumulated(assets_.skeleton, expected[source], model, false);
    };
    const TaskIndex base = input(depth), pose = input(depth), from = input(depth);
    const TaskIndex change = add({.kind = TaskKind::difference, .model_rotation = model}, {{pose}, {from}},
                                 reference::difference(in_space(pose), in_space(from)));
    const float weight = random_.number(0.1F, 1);
    const Locals sum = reference::add(in_space(base), expected[change], std::vector<double>(bones, weight));
    return add({.kind = TaskKind::add, .model_rotation = model}, {{base}, {change, weight}},
               reference::separated(assets_.skeleton, sum, model, false));
  }

  TaskIndex custom(int depth) {
    const TaskIndex changed = input(depth), other = input(depth);
    Task task{.kind = TaskKind::custom};
    task.custom = &nudges[random_.below(2)];
    Locals result = expected[changed];
    for (std::size_t axis = 0; axis < 3; ++axis)
      result[0].translation[axis] += expected[other].back().translation[axis];
    return add(task, {{changed}, {other}}, result);
  }

  Assets& assets_;
  Random& random_;
  std::deque<std::vector<TaskInput>> inputs_;
  std::deque<std::vector<float>> weights_;
  std::deque<BoneMask> masks_;
};

/// Memory that is full of NaNs, since nothing may depend on what it holds.
struct Garbage {
  explicit Garbage(std::size_t size) : storage(size / sizeof(Line) + 1), bytes(storage[0].bytes, size) {
    std::ranges::fill(bytes, std::byte{0xFF});
  }
  struct alignas(cache_line) Line {
    std::byte bytes[cache_line];
  };
  std::vector<Line> storage;
  std::span<std::byte> bytes;
};

struct Output {
  explicit Output(const Skeleton& skeleton)
      : local(must(Pose::create(skeleton))),
        memory(skeleton.bone_count() * sizeof(Matrix)),
        model(reinterpret_cast<Matrix*>(memory.bytes.data()), skeleton.bone_count()),
        palette(skeleton.skins()[0].joints.size()) {}

  Pose local;
  Garbage memory;
  std::span<Matrix> model;
  std::vector<Matrix> palette;
};

struct Way {
  std::size_t at_once = batch_size;
  std::size_t cache_size = 0;
  /// Every so many characters, one has no skin target.
  std::size_t unskinned_period = SIZE_MAX;
};

std::vector<Output> run(const Skeleton& skeleton, const std::deque<List>& lists, Way way) {
  std::vector<Output> outputs;
  std::deque<SkinJob> skins;
  std::vector<PoseJob> jobs;
  TaskLimits limits{skeleton.bone_count()};
  for (const List& list : lists) {
    Output& output = outputs.emplace_back(skeleton);
    skins.push_back({skeleton.skins().data(), output.palette.data()});
    const std::size_t skin_count = outputs.size() % way.unskinned_period == 0 ? 0 : 1;
    jobs.push_back({list.tasks,
                    list.bones,
                    output.model.data(),
                    output.local.groups(),
                    nullptr,
                    {&skins.back(), skin_count}});
    limits.poses = limits.tasks = math::max(limits.tasks, list.tasks.size());
  }
  const Garbage workspace(workspace_size(limits, way.at_once)), memory(way.cache_size);
  IntervalCache cache(memory.bytes);
  for (std::size_t first = 0; first < jobs.size(); first += way.at_once) {
    execute(skeleton.data(), std::span(jobs).subspan(first, math::min(way.at_once, jobs.size() - first)),
            limits, workspace.bytes, way.at_once > 5, &cache);
  }
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    if (jobs[i].skins.empty()) must(skin_matrices(skeleton, 0, outputs[i].model, outputs[i].palette));
  }
  return outputs;
}

std::deque<List> make_lists(Assets& assets) {
  std::deque<List> lists;
  while (lists.size() < 22) lists.emplace_back(assets);
  return lists;
}

TEST(Executor, RandomListsGiveTheReferencePoses) {
  for (const std::size_t bones : awkward_sizes) {
    SCOPED_TRACE(bones);
    Assets assets(bones, bones);
    const std::deque<List> lists = make_lists(assets);
    EXPECT_GT(std::ranges::count(lists, true, &List::is_well_conditioned), lists.size() / 2);
    on_every_simd([&] {
      const std::vector<Output> outputs = run(assets.skeleton, lists, {.cache_size = 1 << 20});
      for (std::size_t i = 0; i < lists.size(); ++i) {
        if (!lists[i].is_well_conditioned) continue;
        // Clips are of unit length only to 6e-6, and that adds up down a chain.
        EXPECT_TRUE(reference::agrees(outputs[i].local, lists[i].expected.back(), 5e-5)) << "list " << i;
        const ConstPoseView used(outputs[i].local.groups(), lists[i].bones);
        EXPECT_TRUE(reference::agrees(outputs[i].model,
                                      reference::model_space(assets.skeleton, reference::read(used)), 2e-4))
            << "list " << i;
      }
    });
  }
}

TEST(Executor, StoredPosesAndDifferencesMayOwnAnyNumberOfGroups) {
  Random random(11);
  const Skeleton skeleton = random.skeleton(29);
  const std::size_t bones = skeleton.bone_count();
  const TaskLimits limits{bones, 3, 3};
  const Garbage workspace(workspace_size(limits, 1));
  for (std::size_t moved = 0; moved <= bones; ++moved) {
    const Pose base = must(Pose::create(skeleton)), change = random.pose(skeleton),
               out = random.pose(skeleton);
    for (CompactIndex bone(0); change.has(bone); ++bone.value) {
      if (bone.value + moved < bones) base.set_translation(bone, random.vector(-1, 1));
      if (bone.value >= moved) change.set_translation(bone, {});
      if (bone.value >= moved / 2) change.set_scale(bone, {1, 1, 1});
    }
    const TaskInput inputs[] = {{0}, {1, 0.5F}};
    Task tasks[] = {{.readers = 1},
                    {.readers = 1},
                    {.kind = TaskKind::add, .readers = 1, .input_count = 2, .inputs = inputs}};
    tasks[0].groups = base.groups();
    tasks[1].groups = change.groups();
    const PoseJob job{tasks, bones, nullptr, out.groups()};
    on_every_simd([&] {
      execute(skeleton.data(), {&job, 1}, limits, workspace.bytes, false);
      EXPECT_TRUE(reference::agrees(
          out, reference::add(reference::read(base), reference::read(change), std::vector(bones, 0.5))))
          << moved;
    });
  }
}

TEST(Executor, BlendsOfCachedClipsGiveTheBitsOfDecodedOnes) {
  Assets assets(12, 23);
  const std::size_t bones = assets.skeleton.bone_count();
  const TaskLimits limits{bones, 5, 5};
  const Garbage workspace(workspace_size(limits, 1)), memory(1 << 20);
  IntervalCache cache(memory.bytes);
  for (std::uint16_t count = 2; count <= 4; ++count) {
    std::vector<Task> tasks(count, {.kind = TaskKind::clip, .readers = 1});
    std::vector<TaskInput> inputs;
    for (std::uint16_t i = 0; i < count; ++i) {
      tasks[i].clip = &assets.clips[1 + i % 3].data();
      tasks[i].time = assets.random.number(0, 0.5F);
      ASSERT_NE(cache.find(*tasks[i].clip, 0), nullptr);
      inputs.push_back({i, 2.0F * static_cast<float>(i + 1) / static_cast<float>(count * (count + 1))});
    }
    tasks.push_back({.kind = TaskKind::blend, .readers = 1, .input_count = count, .inputs = inputs.data()});
    const auto bits = [&](IntervalCache* used) {
      const Pose out = must(Pose::create(assets.skeleton));
      const PoseJob job{tasks, bones, nullptr, out.groups()};
      execute(assets.skeleton.data(), {&job, 1}, limits, workspace.bytes, false, used);
      return hash_items(std::span(out.groups(), group_count(bones)));
    };
    on_every_simd([&] { EXPECT_EQ(bits(&cache), bits(nullptr)) << count << " clips"; });
  }
}

TEST(PoseDeterminism, CompressionAndEveryKernelGiveThePinnedBits) {
  on_every_simd([] {
    Assets assets(7, 29);
    std::uint64_t bytes = 0;
    for (const Clip& clip : assets.clips) bytes = hash_items(clip.bytes(), bytes);
    EXPECT_EQ(bytes, 0x15DE990E5B722926ULL);

    const std::deque<List> lists = make_lists(assets);
    std::vector<Matrix> palette(assets.skeleton.skins()[0].joints.size());
    std::vector<Vec3> points, positions(palette.size()), normals(palette.size());
    std::vector<JointIndex> joints;
    joints.reserve(2 * palette.size());
    for (std::size_t i = 0; i < palette.size(); ++i) points.push_back(assets.random.vector(-1, 1));
    for (std::size_t i = 0; i < 2 * points.size(); ++i)
      joints.emplace_back(assets.random.below(palette.size()));
    const std::vector<float> weights(joints.size(), 0.5F);
    for (const Way way : {Way{1}, Way{1, 1 << 20}, Way{5, 4096}, Way{11, 0, 10}, Way{16, 1 << 20}}) {
      std::uint64_t poses = 0, skins = 0;
      for (const Output& output : run(assets.skeleton, lists, way)) {
        poses = hash_items(std::span(output.model), poses);
        must(skin_matrices(assets.skeleton, 0, output.model, palette));
        EXPECT_EQ(hash_items(std::span(output.palette)), hash_items(std::span(palette)));
        must(skin_vertices(palette, {points, points, joints, weights, 2}, positions, normals));
        const Bounds bounds = pose_bounds(assets.skeleton, output.model);
        skins = hash_bytes(&bounds, sizeof bounds,
                           hash_items(std::span(positions), hash_items(std::span(normals), skins)));
      }
      EXPECT_EQ(poses, 0x8D841E793F04207EULL)
          << way.at_once << " at once, with a cache of " << way.cache_size;
      EXPECT_EQ(skins, 0x6B39EC74B3410822ULL)
          << way.at_once << " at once, with a cache of " << way.cache_size;
    }
  });
}

}  // namespace
}  // namespace lissom::test
