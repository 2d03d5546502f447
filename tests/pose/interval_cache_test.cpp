// Unpacked intervals against the direct decoder, and the cache that keeps them.
#include "pose/interval_cache.hpp"

#include <algorithm>

#include "lissom/model.hpp"
#include "pose/kernels.hpp"
#include "pose/random.hpp"
#include "skeleton/skeleton_data.hpp"

namespace lissom::test {
namespace {

struct CacheWithMemory {
  explicit CacheWithMemory(std::size_t size)
      : cache({static_cast<std::byte*>(arena.bytes(size, cache_line)), size}) {}
  Arena arena;
  IntervalCache cache;
};

/// False if the cache has no interval for that time.
bool expect_same_bits_from_cache(IntervalCache& cache, const Clip& clip, float time) {
  const ClipData& data = clip.data();
  const FramePosition position = data.position_at(time);
  const PoseRow* interval = cache.find(data, position.frame);
  if (interval == nullptr) return false;
  const std::span<const BoneGroup> rest = clip.skeleton().data().rest;
  const Pose direct = must(Pose::create(clip.skeleton())), cached = must(Pose::create(clip.skeleton()));
  clip.sample(time, direct);
  blend_kernels().copy(
      {{nullptr, rest.data(), data.parts}, interval, data.group_rotations, position.fraction}, rest.size(),
      PoseParts::first(rest.size()), cached.groups());
  EXPECT_EQ(hash_items(std::span(cached.groups(), rest.size())),
            hash_items(std::span(direct.groups(), rest.size())))
      << clip.name() << " at " << time;
  return true;
}

TEST(IntervalCache, GivesTheDirectDecodersBits) {
  for (const std::size_t bones : awkward_sizes) {
    Random random(bones);
    const Skeleton skeleton = random.skeleton(bones);
    for (const Compression compression : {Compression::fastest, Compression::smallest}) {
      const Clip clip =
          must(compress(random.clip(skeleton, 4, false, false), skeleton, {0.002F, compression}));
      on_every_simd([&] {
        CacheWithMemory memory(1 << 20);
        for (const float time : {-0.0F, NAN, clip.duration(), random.number(0, 0.5F), random.number(0, 2)})
          EXPECT_TRUE(expect_same_bits_from_cache(memory.cache, clip, time)) << bones << " bones";
      });
    }
  }
}

// A wide vector holds two groups, of which either, both or neither may rotate.
TEST(IntervalCache, GivesTheDirectDecodersBitsWhicheverGroupsRotate) {
  constexpr std::size_t groups = 3;
  Random random(groups);
  const Skeleton skeleton = random.skeleton(groups * BoneGroup::width);
  for (unsigned still = 0; still < 1U << groups; ++still) {
    const auto is_still = [still](std::size_t group) { return (still >> group & 1U) != 0; };
    RawClip raw = random.clip(skeleton, 4, true, false);
    for (BoneTrack& track : raw.tracks) {
      if (is_still(skeleton.compact(must(skeleton.find(track.bone))).value / BoneGroup::width))
        track.rotation = {};
    }
    const Clip clip = must(compress(raw, skeleton, {0.002F, Compression::fastest}));
    for (std::size_t g = 0; g < groups; ++g)
      ASSERT_EQ(clip.data().group_rotations[g].constant != nullptr, is_still(g));
    on_every_simd([&] {
      CacheWithMemory memory(1 << 20);
      EXPECT_TRUE(expect_same_bits_from_cache(memory.cache, clip, 0.31F)) << still;
    });
  }
}

TEST(IntervalCache, GivesTheDirectDecodersBitsForRealClips) {
  NEED_DATA(path, "characters/Quaternius_Wolf.glb");
  const Model model = must(import_model(path, {.meshes = false}));
  const Skeleton skeleton = must(make_skeleton(model));
  CacheWithMemory memory(1 << 20);
  Random random(1);
  std::size_t cached = 0;
  for (const RawClip& raw : model.clips) {
    // Each clip may have the address of the one before it.
    const Clip clip = must(compress(raw, skeleton));
    for (int i = 0; i < 10; ++i)
      cached += expect_same_bits_from_cache(memory.cache, clip, random.number(0, raw.duration));
  }
  EXPECT_GT(cached, 8 * model.clips.size());
}

TEST(IntervalCache, KeepsItsEntriesWhenFullUntilOthersAreWantedOften) {
  Random random(2);
  const Skeleton skeleton = random.skeleton(9);
  const Clip clip = must(compress(random.clip(skeleton, 40, false, false), skeleton, {.tolerance = 0.01F}));
  const ClipData& data = clip.data();
  CacheWithMemory memory(8 * 1024);
  IntervalCache& cache = memory.cache;
  const PoseRow* first = cache.find(data, 0);
  std::uint32_t refused = 1;
  while (cache.find(data, refused) != nullptr) ASSERT_LE(++refused, 8);
  cache.start_batch();
  EXPECT_EQ(cache.find(data, 0), first);
  EXPECT_EQ(cache.find(data, refused), nullptr);
  for (int i = 0; i < 1000; ++i) ASSERT_EQ(cache.find(data, refused), nullptr);
  cache.start_batch();
  EXPECT_EQ(cache.find(data, refused), first);
  EXPECT_EQ(IntervalCache().find(data, 0), nullptr);
}

TEST(IntervalCache, DamagedClipsThatLoadGiveFiniteIntervals) {
  Random random(6);
  const Skeleton skeleton = random.skeleton(19);
  const Clip good = must(compress(random.clip(skeleton, 2, false, false), skeleton, {.tolerance = 0.01F}));
  std::vector<std::byte> bytes(good.bytes().begin(), good.bytes().end());
  std::size_t unpacked = 0;
  for (std::size_t at = 0; at < ClipLayout(good.data().header()).data; ++at) {
    for (const int flip : {1, 2, 10, 0xFF}) {
      bytes[at] ^= static_cast<std::byte>(flip);
      const Result<Clip> clip = Clip::load(skeleton, bytes);
      bytes[at] ^= static_cast<std::byte>(flip);
      if (!clip || clip->data().interval_size == 0) continue;
      std::vector<PoseRow> rows(clip->data().interval_size / sizeof(PoseRow),
                                {{NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN}});
      decode_kernels().unpack_interval(clip->data(), 0, skeleton.data().rest.data(), rows.data());
      for (const PoseRow& row : rows)
        ASSERT_TRUE(std::ranges::all_of(row.lanes, [](float x) { return std::isfinite(x); })) << at;
      ++unpacked;
    }
  }
  EXPECT_GT(unpacked, 100);
}

}  // namespace
}  // namespace lissom::test
