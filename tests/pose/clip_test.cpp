// Compression's promises, measured here in doubles against the raw keys.
#include <algorithm>
#include <map>
#include <set>

#include "authoring/compress/rig.hpp"
#include "lissom/model.hpp"
#include "pose/random.hpp"
#include "pose/reference.hpp"

namespace lissom::test {
namespace {

constexpr Compression settings[] = {Compression::fastest, Compression::smallest};

/// By the joints that deform, or else by the largest family of animated bones.
double growth_of(const Skeleton& skeleton, const RawClip& raw) {
  const auto growth = [&](const std::vector<BoneIndex>& bones) {
    Bounds bounds;
    for (const BoneIndex bone : bones)
      bounds = including(bounds, column(skeleton.rest_matrices()[bone.value], 3));
    return bones.empty() ? 1 : std::max(length(bounds.max - bounds.min) / 2.0, 1.0);
  };
  std::vector<BoneIndex> counted;
  for (const Skin& skin : skeleton.skins().first(std::min<std::size_t>(skeleton.skins().size(), 1))) {
    std::ranges::copy_if(skin.joints, std::back_inserter(counted),
                         [&](BoneIndex joint) { return !skeleton.bones()[joint.value].bounds.empty(); });
  }
  if (counted.size() > 1) return growth(counted);
  std::set<BoneIndex> animated;
  for (const BoneTrack& track : raw.tracks) {
    if (compression::varies(track.translation) || compression::varies(track.rotation) ||
        compression::varies(track.scale))
      animated.insert(must(skeleton.find(track.bone)));
  }
  std::map<BoneIndex, std::vector<BoneIndex>> families;
  for (const BoneIndex bone : animated) {
    BoneIndex top = bone;
    for (BoneIndex above = bone; above; above = skeleton.bones()[above.value].parent)
      top = animated.contains(above) ? above : top;
    families[top].push_back(bone);
  }
  counted.clear();
  for (const auto& [top, family] : families) counted = family.size() > counted.size() ? family : counted;
  return growth(counted);
}

/// The furthest that a point 3 cm along an axis of any bone is from where the raw clip puts it.
double error_at(const RawClip& raw, const Clip& clip, float time) {
  const Skeleton& skeleton = clip.skeleton();
  const Pose pose = must(Pose::create(skeleton));
  sample(raw, skeleton, time, pose);
  const auto exact = reference::model_space(skeleton, reference::read(pose));
  clip.sample(time, pose);
  const auto played = reference::model_space(skeleton, reference::read(pose));
  const double shell = 0.03 * growth_of(skeleton, raw);
  double worst = 0;
  for (std::size_t bone = 0; bone < exact.size(); ++bone) {
    const reference::Affine &a = exact[bone], &b = played[bone];
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const double reach = shell / std::hypot(a[0][axis], a[1][axis], a[2][axis]);
      for (const double along : {-reach, reach}) {
        const auto gap = [&](std::size_t row) {
          return a[row][3] - b[row][3] + (a[row][axis] - b[row][axis]) * along;
        };
        const double error = std::hypot(gap(0), gap(1), gap(2));
        if (!(error <= worst)) worst = std::isnan(error) ? INFINITY : error;
      }
    }
  }
  return worst;
}

/// At every `stride`th key, and at random times after those.
void expect_within(const RawClip& raw, const Clip& clip, double tolerance, std::size_t stride = 1) {
  std::set<float> unique;
  for (const BoneTrack& track : raw.tracks) {
    for (const Keys* keys : {&track.translation, &track.rotation, &track.scale})
      unique.insert(keys->times.begin(), keys->times.end());
  }
  const std::vector<float> times(unique.begin(), unique.end());
  Random random(1);
  EXPECT_LE(clip.error(), tolerance);
  for (std::size_t key = 0; key < times.size(); key += stride) {
    const double error = error_at(raw, clip, times[key]);
    ASSERT_LE(error, tolerance) << raw.name << " at key " << key;
    ASSERT_LE(error, clip.error() + 2e-6) << raw.name << " understates its error at key " << key;
    if (key + 1 == times.size()) break;
    const float between = random.number(times[key], times[key + 1]);
    ASSERT_LE(error_at(raw, clip, between), 10 * tolerance) << raw.name << " at " << between;
  }
}

TEST(Clip, RandomClipsKeepToTheToleranceAtAndBetweenKeys) {
  for (const std::size_t bones : awkward_sizes) {
    SCOPED_TRACE(bones);
    Random random(bones);
    const Skeleton skeleton = random.skeleton(bones);
    for (const Compression compression : settings) {
      const RawClip raw = random.clip(skeleton, 2 + random.below(8));
      const float tolerance = random.one_in(2) ? 0 : 0.001F;
      const Clip clip = must(compress(raw, skeleton, {tolerance, compression}));
      on_every_simd(
          [&] { expect_within(raw, clip, tolerance > 0 ? tolerance : 1e-4 * growth_of(skeleton, raw)); });
    }
  }
}

TEST(Clip, ALongClipKeepsToTheToleranceInEverySegmentAndReportsProgress) {
  Random random(3);
  const Skeleton skeleton = random.skeleton(4);
  const RawClip raw = random.clip(skeleton, 700);
  for (const Compression compression : settings) {
    std::vector<double> progress;
    const Clip clip = must(compress(raw, skeleton, {.compression = compression, .progress = [&](double part) {
                                                      progress.push_back(part);
                                                    }}));
    expect_within(raw, clip, 1e-4 * growth_of(skeleton, raw));
    EXPECT_GT(progress.size(), 10);
    EXPECT_TRUE(std::ranges::is_sorted(progress));
    EXPECT_EQ(progress.back(), 1);
  }
}

TEST(Clip, TheMostBonesKeepToTheTolerance) {
  Random random(4);
  const Skeleton skeleton = random.skeleton(max_bones);
  const RawClip raw = random.clip(skeleton, 2);
  expect_within(raw, must(compress(raw, skeleton, {.tolerance = 0.01F})), 0.01);
}

struct RealFile {
  const char* path;
  double acl_bytes;  ///< ACL 2.1 at 0.1 mm.
  double unit = 0;
};

TEST(Clip, RealFilesKeepToTheToleranceNearAclsSize) {
  constexpr RealFile files[] = {
      {"characters/KayKit_Knight.glb", 382'153},
      {"characters/universal_animation_library/AnimationLibrary_Godot_Standard.gltf", 230'708},
      {"characters/Quaternius_Wolf.glb", 75'105},
      {"characters/Mesh2Motion_Kaiju.glb", 133'533},
      {"bvh/cmu_01_01_jumps_turn.bvh", 256'845, 0.068}};
  for (const RealFile& file : files) {
    SCOPED_TRACE(file.path);
    NEED_DATA(path, file.path);
    const Model model = must(import_model(path, {.meshes = false, .unit = file.unit}));
    const Skeleton skeleton = must(make_skeleton(model));
    for (const Compression compression : settings) {
      double bytes = 0;
      for (const RawClip& raw : model.clips) {
        const Clip clip = must(compress(raw, skeleton, {.compression = compression}));
        bytes += static_cast<double>(clip.size_in_memory());
        expect_within(raw, clip, 1e-4 * growth_of(skeleton, raw), 23);
      }
      EXPECT_LE(bytes, file.acl_bytes * (compression == Compression::fastest ? 1.5 : 1));
    }
  }
}

Skeleton one_bone() {
  const Bone bone{"bone"};
  return must(Skeleton::create({&bone, 1}));
}

Transform sampled(const Clip& clip, float time) {
  const Pose pose = must(Pose::create(clip.skeleton()));
  clip.sample(time, pose);
  return pose.get(CompactIndex(0));
}

TEST(Clip, StepsStayStepsToTheLastFloat) {
  const Keys steps{Interpolation::step, {0, 0.3F, 0.71F}, {0, 0, 0, 1, 0, 0, 5, 0, 0}};
  const Keys curve{Interpolation::step, steps.times, {0, 1, 5}};
  for (const Compression compression : settings) {
    const Clip clip = must(compress({"steps", 1, 0, {{"bone", steps}}, {{"curve", curve}}}, one_bone(),
                                    {.compression = compression}));
    for (std::size_t key = 1; key < 3; ++key) {
      const float at = steps.times[key], before = std::nextafter(at, 0.0F);
      EXPECT_NEAR(sampled(clip, before).translation.x, curve.values[key - 1], 1e-4);
      EXPECT_NEAR(sampled(clip, at).translation.x, curve.values[key], 1e-4);
      EXPECT_EQ(clip.sample_curve(0, before), curve.values[key - 1]);
      EXPECT_EQ(clip.sample_curve(0, at), curve.values[key]);
    }
  }
}

TEST(Clip, AWheelTurnsEvenlyAtUnitLengthHoweverFarApartItsKeys) {
  const Vec3 axis = normalized(Vec3{1, 2, 3});
  for (const int degrees : {5, 40, 82, 120, 175}) {
    Keys keys;
    for (int key = 0; key <= (degrees < 100 ? 2 : 8); ++key) {
      const Quat q = turn(axis, degrees * key);
      keys.times.push_back(static_cast<float>(key));
      keys.values.insert(keys.values.end(), {q.x, q.y, q.z, q.w});
    }
    const Clip clip = must(
        compress({"wheel", keys.times.back(), 0, {{"bone", {}, keys}}}, one_bone(), {.tolerance = 2e-6F}));
    on_every_simd([&] {
      for (int step = 0; step <= 50; ++step) {
        const float time = clip.duration() * static_cast<float>(step) / 50;
        const Quat q = sampled(clip, time).rotation;
        EXPECT_TRUE(near(q, turn(axis, degrees * double{time}), 0.04F)) << degrees << " at " << time;
        EXPECT_NEAR(std::sqrt(dot(q, q)), 1, 6e-6);
      }
    });
  }
}

TEST(Clip, TimesAreClampedAndALodGetsTheSameBitsAndNoMore) {
  Random random(5);
  const Skeleton skeleton = random.skeleton(41);
  const RawClip raw = random.clip(skeleton, 4);
  for (const Compression compression : settings) {
    const Clip clip = must(compress(raw, skeleton, {.compression = compression}));
    on_every_simd([&] {
      EXPECT_EQ(sampled(clip, NAN), sampled(clip, 0));
      EXPECT_EQ(sampled(clip, -INFINITY), sampled(clip, 0));
      EXPECT_EQ(sampled(clip, INFINITY), sampled(clip, clip.duration()));
      const Pose whole = must(Pose::create(skeleton));
      clip.sample(0.3F, whole);
      for (std::size_t groups = 1; groups < group_count(whole.size()); ++groups) {
        std::vector<BoneGroup> part(group_count(whole.size()));
        clip.sample(0.3F, {part.data(), groups * BoneGroup::width});
        for (std::size_t g = 0; g < part.size(); ++g)
          EXPECT_TRUE(same_bits(part[g], g < groups ? whole.groups()[g] : BoneGroup{})) << g;
      }
    });
  }
}

TEST(Clip, DamagedBytesAreRefusedOrStillGiveFinitePoses) {
  Random random(6);
  const Skeleton skeleton = random.skeleton(19);
  RawClip raw = random.clip(skeleton, 3);
  raw.root_yaw = {.times = {0, raw.duration}, .values = {0, 1}};
  for (const Compression compression : settings) {
    const Clip good = must(compress(raw, skeleton, {0.01F, compression}));
    std::vector<std::byte> bytes(good.bytes().begin(), good.bytes().end());
    EXPECT_EQ(sampled(must(Clip::load(skeleton, bytes)), 0.2F), sampled(good, 0.2F));
    EXPECT_TRUE(fails_with(Clip::load(one_bone(), bytes), "another skeleton"));
    const Pose pose = must(Pose::create(skeleton));
    for (std::size_t at = 0; at < bytes.size(); ++at) {
      ASSERT_FALSE(Clip::load(skeleton, std::span(bytes).first(at))) << at;
      for (const int flip : {1, 4, 0x20, 0x40, 0x80, 0xFF}) {
        bytes[at] ^= static_cast<std::byte>(flip);
        const Result<Clip> clip = Clip::load(skeleton, bytes);
        bytes[at] ^= static_cast<std::byte>(flip);
        if (!clip) continue;
        const float time = random.number(-0.1F, raw.duration + 0.1F);
        std::fill_n(pose.groups()->rotation[0], BoneGroup::width, NAN);
        clip->sample(time, pose);
        for (CompactIndex bone(0); pose.has(bone); ++bone.value) ASSERT_TRUE(is_finite(pose.get(bone))) << at;
        ASSERT_TRUE(std::isfinite(clip->sample_root(time).yaw)) << at;
        for (std::size_t i = 0; i < clip->curve_count(); ++i)
          ASSERT_TRUE(std::isfinite(clip->sample_curve(i, time))) << at;
      }
    }
  }
}

TEST(Clip, BadRequestsNameTheClipAndTheCause) {
  EXPECT_TRUE(fails_with(compress({"a", 1}, one_bone(), {.tolerance = NAN}), "clip \"a\": the tolerance"));
  EXPECT_TRUE(fails_with(compress({"a", 1e6F}, one_bone()), "the limit is"));
  EXPECT_TRUE(fails_with(
      compress({"a", 1, 0, {{"bone", {.times = {0}, .values = {1e30F, 0, 0}}}}}, one_bone()), "too large"));
}

}  // namespace
}  // namespace lissom::test
