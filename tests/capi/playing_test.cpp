// Characters and crowds through C give what they give through C++.
#include <thread>

#include "game.hpp"
#include "lissom/character.hpp"

namespace lissom::test {
namespace {

class CPlaying : public CApi {
 protected:
  /// Plays both for some frames, comparing their poses and events.
  void play(int frames) {
    for (int frame = 0; frame < frames; ++frame) {
      call(lissom_character_tick, hero, dt, 0);
      must(twin.tick(dt));
      ASSERT_EQ(hash_of(hero), twin.hash()) << "frame " << frame;
      lissom_event events[16];
      ASSERT_EQ(get<std::size_t>(lissom_character_events, hero, events, 16), twin.events().size());
      for (std::size_t i = 0; i < twin.events().size(); ++i) expect_same(events[i], twin.events()[i]);
    }
  }
  void expect_same(const lissom_event& event, const Event& expected) const {
    EXPECT_EQ(std::tuple(event.name, event.source, event.detail, event.weight, event.time, event.phase,
                         event.character.id),
              std::tuple(expected.name, expected.source, expected.detail, expected.weight, expected.time,
                         static_cast<int>(expected.phase), hero.id));
  }
  std::uint32_t node(const char* name) const {
    return get<std::uint32_t>(lissom_graph_find_node, graph, name);
  }

  lissom_character hero =
      make_character({.seed = 7, .local_pose = true, .trace = true, .apply_root_motion = true});
  Character twin =
      must(Character::create(cpp_graph, {.seed = 7, .local_pose = true, .apply_root_motion = true}));
};

TEST_F(CPlaying, TheWorldAndTheSettings) {
  const lissom_world_transform place{{1e7, 2, 3}, {0, 0.6F, 0, 0.8F}, {2, 2, 2}};
  const lissom_vec3 vector{3, 0, -1};
  call(lissom_character_set, hero, speed, 1);
  call(lissom_character_teleport, hero, &place);
  call(lissom_character_set_wind, hero, &vector);
  must(twin.set("speed", 1));
  must(twin.teleport({{1e7, 2, 3}, {0, 0.6F, 0, 0.8F}, {2, 2, 2}}));
  must(twin.set_wind({3, 0, -1}));
  const lissom_world_collider floor{{0, 3, 0}, LISSOM_WORLD_PLANE, 0, {0, 1, 0}, 0, {}, 0.5F};
  const WorldCollider same_floor = WorldCollider::plane({0, 3, 0}, {0, 1, 0});
  call(lissom_character_set_world, hero, nullptr, 0, 0);
  call(lissom_character_set_world, hero, &floor, 1, 0);
  must(twin.set_world({&same_floor, 1}));
  play(10);
  const lissom_impulse blast{{1e7, 3, 3}, {1, 0, 0}, 2, 9};
  call(lissom_character_add_impulse, hero, &blast, LISSOM_NONE);
  must(twin.add_impulse({{1e7, 3, 3}, {1, 0, 0}, 2, 9}));
  play(10);

  const lissom_update_rate rate{3, 1, true};
  call(lissom_character_teleport_by, hero, &vector);
  call(lissom_character_set_update_rate, hero, &rate);
  call(lissom_character_set_lod, hero, 1);
  call(lissom_character_reset_dynamics, hero);
  must(twin.teleport_by({3, 0, -1}));
  must(twin.set_update_rate({3, 1, true}));
  twin.set_lod(1);
  twin.reset_dynamics();
  play(10);
  EXPECT_EQ(get<lissom_update_rate>(lissom_character_update_rate, hero).offset, 1);

  call(lissom_character_set_visible, hero, false);
  call(lissom_character_set_out_of_sight, hero, LISSOM_OUT_OF_SIGHT_NOTHING);
  twin.set_visible(false);
  twin.set_out_of_sight(OutOfSight::nothing);
  play(50);
}

TEST_F(CPlaying, Montages) {
  lissom_play_options options = lissom_default_play_options();
  options.rate = 0.5F;
  options.section = "strike";
  call(lissom_character_play, hero, "swing", &options);
  must(twin.play("swing", {.rate = 0.5F, .section = "strike"}));
  play(6);
  const auto status = get<lissom_montage_status>(lissom_character_montage, hero, "swing");
  EXPECT_TRUE(status.playing);
  EXPECT_STREQ(status.section, "strike");
  EXPECT_NEAR(status.time, 0.35F, 1e-5F);
  EXPECT_TRUE(same_bits(get<lissom_root_motion>(lissom_character_remaining_motion, hero, "Jump", 0.4F, true),
                        must(twin.remaining_motion("Jump", {.until = 0.4F}))));

  call(lissom_character_jump_to_section, hero, "swing", "raise");
  call(lissom_character_set_next_section, hero, "swing", "raise", "raise");
  call(lissom_character_set_montage_rate, hero, "swing", 2);
  must(twin.jump_to_section("swing", "raise"));
  must(twin.set_next_section("swing", "raise", "raise"));
  must(twin.set_montage_rate("swing", 2));
  play(20);

  call(lissom_character_seek_montage, hero, "swing", 0.25F, LISSOM_SEEK_PLAYING);
  must(twin.seek_montage("swing", 0.25F, Seek::playing));
  play(1);
  call(lissom_character_stop, hero, "swing", 0.05F);
  must(twin.stop("swing", 0.05F));
  play(6);
  EXPECT_TRUE(refused(lissom_character_play(context, hero, "swign", nullptr), R"(did you mean "swing"?)"));
}

TEST_F(CPlaying, AMontageFollowsAnother) {
  const lissom_character follower = make_character();
  for (const lissom_character each : {hero, follower}) call(lissom_character_play, each, "swing", nullptr);
  call(lissom_character_set_montage_rate, hero, "swing", 3);
  call(lissom_character_follow_montage, follower, "swing", hero, "swing");
  for (const lissom_character each : {hero, follower}) call(lissom_character_tick, each, 0.1F, 0);
  EXPECT_NEAR(get<lissom_montage_status>(lissom_character_montage, follower, "swing").time, 0.3F, 1e-5F);
}

TEST_F(CPlaying, NodesAndResults) {
  call(lissom_character_set_state, hero, node("move"), "air", 0.1F);
  must(twin.set_state(NodeId(node("move")), "air", 0.1F));
  play(10);
  call(lissom_character_seek, hero, node("leap"), 0.4F, LISSOM_SEEK_SILENTLY);
  must(twin.seek(NodeId(node("leap")), 0.4F));
  play(1);

  EXPECT_STREQ(get<const char*>(lissom_character_state, hero, node("move")), "air");
  EXPECT_EQ(get<float>(lissom_character_time, hero, node("leap")), must(twin.time(NodeId(node("leap")))));
  EXPECT_TRUE(same_bits(get<lissom_matrix>(lissom_character_socket, hero, 0), twin.socket(SocketId(0))));
  EXPECT_TRUE(same_bits(get<lissom_bounds>(lissom_character_bounds, hero), twin.bounds()));
  EXPECT_TRUE(same_bits(get<lissom_vec3>(lissom_character_root_translation, hero), twin.root_translation()));
  EXPECT_TRUE(same_bits(get<lissom_root_motion>(lissom_character_root_motion, hero), twin.root_motion()));
  EXPECT_TRUE(same_bits(get<lissom_world_transform>(lissom_character_transform, hero), twin.transform()));
  const float* curves = nullptr;
  const auto curve_count = get<std::size_t>(lissom_character_curves, hero, &curves);
  EXPECT_TRUE(std::ranges::equal(std::span(curves, curve_count), twin.curves()));

  const Skeleton& skeleton = cpp_graph.skeleton();
  std::vector<lissom_transform> locals(skeleton.bone_count());
  call(lissom_character_local_pose, hero, locals.data(), locals.size());
  for (std::size_t bone = 0; bone < locals.size(); ++bone)
    EXPECT_TRUE(same_bits(locals[bone], twin.local_pose().get(skeleton.compact(BoneIndex(bone))))) << bone;
}

TEST_F(CPlaying, APoseGoesInByAnInputNode) {
  const auto pose = get<lissom_pose>(lissom_pose_create, get<lissom_skeleton>(lissom_graph_skeleton, graph));
  call(lissom_clip_sample, get<lissom_clip>(lissom_graph_find_clip, graph, "Walk"), 0.2F, pose);
  call(lissom_character_set_input, hero, "ragdoll", pose);
  call(lissom_character_set, hero, get<std::uint32_t>(lissom_graph_find_parameter, graph, "given"), 1);
  const Pose cpp_pose = must(Pose::create(cpp_graph.skeleton()));
  must(cpp_graph.find_clip("Walk")).sample(0.2F, cpp_pose);
  must(twin.set_input("ragdoll", cpp_pose));
  must(twin.set("given", 1));
  play(2);
}

TEST_F(CPlaying, ASnapshotCrossesToCppAndBack) {
  call(lissom_character_set, hero, speed, 1);
  for (int frame = 0; frame < 9; ++frame) call(lissom_character_tick, hero, dt, 0);
  std::vector<std::byte> snapshot(get<std::size_t>(lissom_character_snapshot_size, hero));
  call(lissom_character_save, hero, snapshot.data(), snapshot.size());
  must(twin.restore(snapshot));
  play(5);

  must(twin.restore(snapshot));
  call(lissom_character_restore, hero, snapshot.data(), snapshot.size());
  play(5);
  EXPECT_NE(lissom_character_restore(context, hero, snapshot.data(), snapshot.size() - 1), LISSOM_OK);
}

TEST_F(CPlaying, CallbacksSetParametersAndHearReplayedEvents) {
  struct Game {
    lissom_context* context;
    std::uint32_t speed;
    std::vector<std::string> replayed;
  } game{context, speed, {}};
  const auto update = [](void* user, lissom_character self, lissom_instance_kind kind, const char*, float) {
    EXPECT_EQ(kind, LISSOM_INSTANCE_MAIN);
    lissom_character_set(static_cast<Game*>(user)->context, self, static_cast<Game*>(user)->speed, 1);
  };
  const auto event = [](void* user, const lissom_event* heard) {
    if (heard->replayed && heard->name[0] != '@')
      static_cast<Game*>(user)->replayed.emplace_back(heard->name);
  };
  const lissom_character_callbacks callbacks{update, event, &game};
  call(lissom_character_set_callbacks, hero, &callbacks);
  for (int frame = 0; frame < 20; ++frame)
    call(lissom_character_tick, hero, dt, LISSOM_FRAME_NO_POSES | LISSOM_FRAME_REPLAYED);
  EXPECT_EQ(game.replayed, std::vector<std::string>{"step"});
}

TEST_F(CPlaying, InspectingGivesWeightsAndShapes) {
  play(1);
  struct Seen {
    std::string nodes;
    float radius = 0;
  } seen;
  const auto hear_node = [](void* user, const char* name, const char* type, float weight) {
    if (weight == 1) static_cast<Seen*>(user)->nodes.append(name).append(":").append(type).append(" ");
  };
  const auto hear_shape = [](void* user, const lissom_debug_shape* shape) {
    if (shape->kind == LISSOM_SHAPE_SPHERE && std::string_view(shape->role) == "outside")
      static_cast<Seen*>(user)->radius = shape->size;
  };
  const lissom_inspector inspector{.node = hear_node, .shape = hear_shape, .user = &seen};
  call(lissom_character_inspect, hero, &inspector);
  EXPECT_TRUE(contains(seen.nodes, "walk:clip "));
  EXPECT_FALSE(contains(seen.nodes, "leap"));
  EXPECT_NEAR(seen.radius, 0.125F, 1e-5F);
}

TEST_F(CApi, ACrowdOnThreadsGivesEachCharacterWhatItGetsAlone) {
  const auto run = [](void*, std::size_t count, void (*job)(void*, std::size_t), void* data) {
    const std::jthread odd([=] {
      for (std::size_t i = 1; i < count; i += 2) job(data, i);
    });
    for (std::size_t i = 0; i < count; i += 2) job(data, i);
  };
  const lissom_crowd_options options{.parallel_for = {run, nullptr, 2}};
  const auto crowd = get<lissom_crowd>(lissom_crowd_create, &options);
  constexpr std::size_t count = 40, stride = 64;
  std::vector<lissom_character> members(count);
  call(lissom_crowd_spawn, crowd, graph, nullptr, members.data(), count);
  EXPECT_EQ(get<std::size_t>(lissom_crowd_size, crowd), count);

  std::vector<float> speeds(count);
  std::vector<lissom_world_transform> places(count);
  for (std::size_t i = 0; i < count; ++i) {
    speeds[i] = static_cast<float>(i) / 16;
    places[i] = {{speeds[i], 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};
  }
  std::vector<lissom_matrix> targets(count * stride), skins(count * stride), bones(count * stride);
  call(lissom_characters_set, members.data(), count, speed, speeds.data());
  call(lissom_characters_set_transform, members.data(), count, places.data());
  call(lissom_characters_set_skin_target, members.data(), count, 0, targets.data(), stride);

  call(lissom_crowd_begin, crowd, 0.2F, 0);
  std::jthread worker([&] { EXPECT_EQ(lissom_crowd_evaluate(context, crowd), LISSOM_OK); });
  call(lissom_character_set, members[0], speed, 9);
  worker.join();
  call(lissom_crowd_finish, crowd);

  call(lissom_characters_write_skin_matrices, members.data(), count, 0, skins.data(), stride);
  call(lissom_characters_write_model_pose, members.data(), count, bones.data(), stride);
  std::size_t events = 0;
  for (std::size_t i = 0; i < count; ++i) {
    Character alone = must(Character::create(cpp_graph, {.seed = static_cast<std::uint32_t>(i)}));
    must(alone.set("speed", speeds[i]));
    must(alone.set_transform({.position = {speeds[i], 0, 0}}));
    must(alone.tick(0.2F));
    Matrix skin[stride];
    must(alone.write_skin_matrices(0, skin));
    EXPECT_EQ(hash_of(members[i]), alone.hash()) << i;
    EXPECT_TRUE(same_bits(bones[i * stride + 15], alone.model_pose()[15])) << i;
    EXPECT_TRUE(same_bits(skins[i * stride + 15], skin[15]) && same_bits(targets[i * stride + 15], skin[15]))
        << i;
    events += alone.events().size();
  }
  EXPECT_GT(events, 0U);
  EXPECT_EQ(get<std::size_t>(lissom_characters_events, members.data(), count, nullptr, 0), events);

  call(lissom_character_destroy, members[3]);
  EXPECT_TRUE(refused(lissom_characters_set(context, members.data(), count, speed, speeds.data()),
                      "characters[3]: the character handle is stale"));
}

}  // namespace
}  // namespace lissom::test
