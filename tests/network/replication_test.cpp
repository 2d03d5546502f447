// The demo character, sent and received.
#include "../../examples/custom_node.hpp"
#include "frame/counting_allocator.hpp"
#include "lissom/crowd.hpp"
#include "network/session.hpp"

namespace lissom::test {
namespace {

const Graph& demo_graph() {
  static const Graph graph = must(load_graph("demo/hero.json"));
  return graph;
}

void play_demo(Character& character, int frame) {
  Dice dice(frame);
  if (dice.one_in(25)) must(character.set("speed", dice.of({0.0F, 1.4F, 4.0F, 5.0F})));
  if (dice.one_in(150)) must(character.set("jump", 1));
  if (dice.one_in(100)) must(character.play(dice.one_in(2) ? "attack" : "switch_weapon"));
}

/// A character whose LOD leaves out its hair and its cape.
Session bare_session(const Link& link = {}, const ReceiveOptions& options = {}) {
  Session session(demo_graph(), link, options);
  session.server.set_lod(1);
  session.remote.set_lod(1);
  return session;
}

Vec3 position_of(const Character& character) {
  const auto [x, y, z] = character.transform().position;
  return {static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)};
}

std::string message_of(const auto& result) {
  return result ? "no error" : std::string(result.error().message());
}

TEST(Remote, ShowsTheServersPosesBitForBit) {
  Session session = bare_session({.loses_one_in = 0}, {.delay = 0.1F});
  for (int frame = 0; frame < 600; ++frame) {
    play_demo(session.server, frame);
    session.tick_server(frame_time, true);
    session.tick_remote();
    if (frame < 30) continue;
    ASSERT_TRUE(std::ranges::equal(session.remote.model_pose(), session.poses[session.played()])) << frame;
    ASSERT_NEAR(must(replication_status(session.remote)).buffered, 0.1F, 0.09F) << frame;
  }
}

/// The farthest that a bone moves in one of the remote character's frames, as a share of the farthest that
/// one moves in as long on the server.
float worst_step(float blend, float remote_dt) {
  Session session = bare_session({.jitter = 4, .loses_one_in = 5}, {.blend = blend});
  std::vector<Matrix> last;
  float server_step = 0, remote_step = 0;
  double remote_time = 0;
  for (int frame = 0; frame < 900; ++frame) {
    session.is_down = frame % 100 > 60;
    Dice dice(frame);
    if (dice.one_in(25)) must(session.server.set("speed", dice.of({0.0F, 1.4F, 4.0F})));
    session.tick_server(frame_time, true);
    server_step = std::max(server_step, distance_between(session.poses[frame], session.poses[frame + 1]));
    for (; remote_time < (frame + 0.5) * frame_time; remote_time += remote_dt) {
      session.tick_remote(remote_dt);
      remote_step = std::max(remote_step, distance_between(last, session.remote.model_pose()));
      last.assign(session.remote.model_pose().begin(), session.remote.model_pose().end());
    }
  }
  return remote_step / (server_step * remote_dt / frame_time);
}

TEST(Remote, DoesNotPopAfterOutagesAtAnyFrameRate) {
  for (const float rate : {30.0F, 50.0F, 60.0F, 144.0F}) {
    EXPECT_LT(worst_step(0.2F, 1 / rate), 1.5F) << rate;
    EXPECT_GT(worst_step(0, 1 / rate), 2) << "without a blend, at " << rate;
  }
}

TEST(Remote, WithLockedFeetDoesNotPopAfterOutagesOrAtAnotherFrameRate) {
  const Graph graph = must(load_graph("examples/nodes/motion_matching.json"));
  for (const float rate : {60.0F, 144.0F}) {
    Session session(graph, {}, {}, {.apply_root_motion = true});
    const ParameterId velocity = must(graph.find_parameter("velocity"));
    std::vector<Matrix> last;
    float server_step = 0, remote_step = 0;
    double remote_time = 0;
    Dice dice(3);
    for (int frame = 0; frame < 1500; ++frame) {
      session.is_down = rate == 60 && frame % 100 > 60;
      if (frame % 37 == 0) session.server.set_vector(velocity, {dice.between(-1, 1), 0, dice.between(-1, 1)});
      session.tick_server(frame_time, true);
      server_step = std::max(server_step, distance_between(session.poses[frame], session.poses[frame + 1]));
      for (; remote_time < (frame + 0.5) * frame_time; remote_time += 1 / rate) {
        const Vec3 before = position_of(session.remote);
        session.tick_remote(1 / rate);
        // It walks at up to 1.4 m/s, and an outage may leave it 1.4 m astray, to make up in 0.2 s.
        if (frame > 60) {
          ASSERT_LT(length(position_of(session.remote) - before) * rate, rate == 60 ? 1.4F + 7 : 2) << frame;
        }
        if (frame > 60)
          remote_step = std::max(remote_step, distance_between(last, session.remote.model_pose()));
        last.assign(session.remote.model_pose().begin(), session.remote.model_pose().end());
      }
    }
    EXPECT_LT(remote_step, 1.5F * server_step) << rate;
  }
}

TEST(Remote, WithLockedFeetDoesNotPopAsItsFirstFramesPlay) {
  const Graph graph = must(load_graph("examples/nodes/motion_matching.json"));
  for (const Vec3 velocity : {Vec3{0, 0, 0.7F}, Vec3{0, 0, 1.4F}, Vec3{-1, 0, 0}}) {
    // It stands while it waits, and the sender's first frame is in mid stride.
    Session session(graph, {.latency = 0, .jitter = 0, .loses_one_in = 0}, {}, {.apply_root_motion = true});
    must(session.server.set("velocity", velocity));
    std::vector<Matrix> last;
    float server_step = 0, remote_step = 0;
    for (int frame = 0; frame < 60; ++frame) {
      session.tick_server(frame_time, true);
      session.tick_remote();
      server_step = std::max(server_step, distance_between(session.poses[frame], session.poses[frame + 1]));
      if (frame > 0) remote_step = std::max(remote_step, distance_between(last, session.remote.model_pose()));
      last.assign(session.remote.model_pose().begin(), session.remote.model_pose().end());
    }
    EXPECT_LT(remote_step, 1.5F * server_step) << velocity.z;
  }
}

/// The game runs the server's character round a circle of 2 m at 4 m/s, and sends its transform.
struct Runner : Session {
  Runner() : Session(demo_graph(), {.loses_one_in = 0}) { must(start_sending(server, {.transform = true})); }
  static WorldTransform place(std::size_t frame) {
    const Quat heading = turn({0, 1, 0}, math::degrees(2 * frame_time) * static_cast<double>(frame));
    const Vec3 at = rotate(heading, {-2, 0, 0});
    return {{at.x, at.y, at.z}, heading};
  }
  void run_server() {
    must(server.set_transform(place(hashes.size())));
    tick_server();
  }
};

TEST(Remote, HasTheServersTransformBitForBitAndTeleportsWithIt) {
  Runner session;
  for (int frame = 0; frame < 100; ++frame) {
    session.run_server();
    session.tick_remote();
    if (frame > 50) {
      ASSERT_EQ(session.remote.transform().position, Runner::place(session.played()).position) << frame;
    }
  }
  const WorldPoint last = session.server.transform().position, far{3, 0, 0};
  must(session.server.teleport({far}));
  for (int frame = 0; frame < 40; ++frame) {
    session.tick_server();
    session.tick_remote();
    if (session.played() >= 100) {
      ASSERT_EQ(session.remote.transform().position, session.played() > 100 ? far : last);
    }
  }
}

TEST(Remote, MovesEvenlyAtAnyFrameRateAndDoesNotJumpAfterAnOutage) {
  for (const bool has_outages : {false, true}) {
    for (const float rate : {30.0F, 50.0F, 60.0F, 144.0F}) {
      Runner session;
      float slowest = 1e9F, fastest = 0, sharpest = 0;
      double remote_time = 0;
      for (int frame = 0; frame < 500; ++frame) {
        session.is_down = has_outages && frame % 100 > 70;
        session.run_server();
        for (; remote_time < (frame + 0.5) * frame_time; remote_time += 1 / rate) {
          const Vec3 before = position_of(session.remote);
          const Quat heading = session.remote.transform().rotation;
          session.tick_remote(1 / rate);
          if (frame < 60) continue;
          const float speed = length(position_of(session.remote) - before) * rate;
          slowest = std::min(slowest, speed);
          fastest = std::max(fastest, speed);
          sharpest = std::max(
              sharpest,
              length(to_rotation_vector(session.remote.transform().rotation * conjugate(heading))) * rate);
        }
      }
      // With the wait for a packet and less the delay, an outage lasts up to 26 frames. That long on the
      // tangent leaves 0.77 m and 0.87 radians to make up in 0.2 s.
      EXPECT_LT(fastest, has_outages ? 4 + 3.9F : 4.04F) << rate;
      EXPECT_GT(slowest, has_outages ? 4 - 3.9F : 3.96F) << rate;
      EXPECT_LT(sharpest, has_outages ? 2 + 4.4F : 2.02F) << rate;
    }
  }
}

TEST(Remote, MakesUpForATurnThatItMissedWithinItsBlendTime) {
  const Graph graph =
      must(parse_graph(R"({"format": 1, "model": "hero.glb", "animations": ["moves.glb"], "output": "run",
      "only_clips": [], "clips": {"Run_Forward": {"root_motion": true}},
      "nodes": {"run": {"type": "clip", "clip": "Run_Forward"}}})",
                       "demo/runner.json"));
  Character server = must(Character::create(graph, {.apply_root_motion = true})),
            remote = must(Character::create(graph, {.apply_root_motion = true}));
  must(start_sending(server, {.transform = true}));
  must(start_receiving(remote, {.blend = 0.2F}));
  std::vector<Vec3> places{Vec3{}};
  std::uint32_t acknowledged = 0;
  const auto miss = [&] {
    return length(position_of(remote) - places[must(replication_status(remote)).played]);
  };
  for (int frame = 0; frame < 120 + 15; ++frame) {
    if (frame == 70) must(server.set_transform({server.transform().position, turn({0, 1, 0}, 90)}));
    must(server.tick(frame_time));
    places.push_back(position_of(server));
    if (frame < 60 || frame >= 120) acknowledged = must(read_packet(remote, packet_of(server, acknowledged)));
    must(remote.tick(frame_time));
    if (frame == 120) {
      EXPECT_GT(miss(), 2);
    }
  }
  EXPECT_LT(miss(), 0.01F);
}

TEST(Remote, KeepsCloseToTheServersPoseAtAnotherFrameRate) {
  Session session = bare_session({.loses_one_in = 0});
  constexpr float dt = frame_time * 2 / 5;
  double total = 0, frame_worth = 0;
  for (int frame = 0; frame < 900; ++frame) {
    play_demo(session.server, frame);
    session.tick_server(frame_time, true);
    for (int i = 0; i < 2 + frame % 2; ++i) session.tick_remote(dt);
    if (frame < 30 || frame % 2 == 0) continue;
    const ReplicationStatus status = must(replication_status(session.remote));
    const double shown = status.newest - status.buffered / frame_time;
    // Its clock is a whole number of fifths of a frame from the server's, so it is judged against a mix of
    // two.
    const auto before = static_cast<std::size_t>(shown);
    std::vector<Matrix> between = session.poses[before];
    for (std::size_t bone = 0; bone < between.size(); ++bone) {
      for (int row = 0; row < 3; ++row) {
        float& place = between[bone].rows[row][3];
        place = math::lerp(place, session.poses[before + 1][bone].rows[row][3],
                           static_cast<float>(shown - before));
      }
    }
    total += distance_between(session.remote.model_pose(), between);
    frame_worth += distance_between(session.poses[before], session.poses[before + 1]);
  }
  EXPECT_LT(total, frame_worth / 4);
  EXPECT_EQ(session.heard.size(), session.events_by[session.played()]);
}

TEST(Remote, DoesNotPopAtThePacketsOfACharacterThatHasJustBeenMade) {
  Session session(must(load_graph("examples/third_person.json")));
  std::vector<Matrix> last;
  for (int frame = 0; frame < 40; ++frame) {
    session.tick_server();
    session.tick_remote();
    // She stands idle throughout.
    ASSERT_LT(distance_between(last, session.remote.model_pose()), 0.02F) << frame;
    last.assign(session.remote.model_pose().begin(), session.remote.model_pose().end());
  }
}

TEST(Remote, FollowsAChangeInLatencyAndAPausedServer) {
  Session session = bare_session({.loses_one_in = 0}, {.delay = 0.1F});
  const auto run = [&](int frames) {
    for (int frame = 0; frame < frames; ++frame) {
      session.tick_server();
      session.tick_remote();
    }
    return must(replication_status(session.remote)).buffered;
  };
  EXPECT_NEAR(run(60), 0.07F, 0.07F);
  session.link.latency = 20;
  EXPECT_NEAR(run(300), 0.07F, 0.07F);
  session.link.latency = 2;
  EXPECT_NEAR(run(300), 0.07F, 0.07F);
  for (int frame = 0; frame < 300; ++frame) session.tick_remote();
  EXPECT_NEAR(run(10), 0.07F, 0.07F);
}

TEST(Remote, ThatJoinsInASpanIsToldOfItsBeginningAndItsEnd) {
  Session session = bare_session({.latency = 1, .jitter = 0, .loses_one_in = 0});
  must(session.server.play("attack", {.rate = 0.1F, .start = 0.34F}));
  for (int frame = 0; frame < 150; ++frame) {
    session.is_down = frame < 40;
    session.tick_server();
    session.tick_remote();
  }
  EXPECT_EQ(session.heard, (std::vector<std::string>{"hit 1 from attack 1", "hit 2 from attack 1"}));
}

/// The attack is inside its span, and takes over 30 frames more. The link then goes down.
Session cut_off_in_an_attack() {
  Session session = bare_session({.latency = 1, .jitter = 0, .loses_one_in = 0});
  must(session.server.play("attack", {.rate = 0.2F, .start = 0.34F}));
  for (int frame = 0; frame < 320; ++frame) {
    session.is_down = frame >= 20;
    session.tick_server();
    session.tick_remote();
  }
  EXPECT_FALSE(must(session.server.montage("attack")).playing);
  EXPECT_EQ(std::ranges::count(session.heard, "hit 1 from attack 1"), 1);
  session.heard.clear();
  return session;
}

TEST(Remote, AfterALongOutageEndsWhatHadBegunAndTellsOfTheLoss) {
  Session session = cut_off_in_an_attack();
  session.is_down = false;
  for (int frame = 0; frame < 60; ++frame) {
    session.tick_server();
    session.tick_remote();
  }
  EXPECT_EQ(session.heard, (std::vector<std::string>{"hit 2 from attack 1",
                                                     "@montage_interrupted 0 from attack 1", overflow_text}));
}

TEST(Remote, ThatStopsReceivingInAnOutageEndsWhatHadBegun) {
  Session session = cut_off_in_an_attack();
  must(stop_replicating(session.remote));
  for (int frame = 0; frame < 10; ++frame) session.tick_remote();
  std::ranges::sort(session.heard);
  EXPECT_EQ(session.heard,
            (std::vector<std::string>{"@montage_interrupted 0 from attack 1", "hit 2 from attack 1"}));
}

TEST(Remote, HearsEveryEventOfAMontageThatIsTiedToAnother) {
  Session session = bare_session({.loses_one_in = 0});
  Character leader = must(Character::create(demo_graph()));
  for (int frame = 0; frame < 600; ++frame) {
    if (frame % 100 == 20) {
      must(leader.play("attack"));
      must(session.server.play("attack"));
      must(session.server.follow_montage("attack", leader, "attack"));
    }
    // The leader's frames are uneven, so the tie moves the follower's clock in each.
    must(leader.tick(frame % 2 == 0 ? 0.2F * frame_time : 2.1F * frame_time));
    session.tick_server();
    session.tick_remote();
  }
  EXPECT_GE(session.heard.size(), 3U * 5);
  EXPECT_EQ(session.heard,
            std::vector(session.fired.begin(), session.fired.begin() + session.events_by[session.played()]));
}

TEST(Remote, HearsOfAMontagesEndOnceThroughAChangeOfGraph) {
  const auto graph_with = [](const std::string& clips) {
    return must(
        parse_graph(R"({"format": 1, "model": "hero.glb", "only_clips": [)" + clips + R"(], "output": "body",
        "nodes": {"rest": {"type": "rest"}, "body": {"type": "slot", "slot": "body", "input": "rest"}}})",
                    "demo/actor.json"));
  };
  const Graph before = graph_with(R"("Walk")"), after = graph_with(R"("Idle", "Walk")");
  // The walk takes 60 frames. Its start, and then its end, are among the frames that are queued at the
  // reload.
  for (int reload_at = 21; reload_at < 100; reload_at += 6) {
    Session session(before, {.latency = 0, .jitter = 0, .loses_one_in = 0});
    for (int frame = 0; frame < 130; ++frame) {
      if (frame == 15) must(session.server.play("Walk"));
      if (frame == reload_at) {
        for (Character* each : {&session.server, &session.remote}) must(each->reload(after));
      }
      session.tick_server();
      session.tick_remote();
    }
    EXPECT_EQ(session.heard, std::vector<std::string>{"@montage_completed 0 from Walk 1"}) << reload_at;
  }
}

TEST(Predicted, ACorrectionOfItsTransformMovesTheBodySmoothly) {
  for (const int replayed : {0, 4}) {
    Character server = must(Character::create(demo_graph())), client = must(Character::create(demo_graph()));
    must(start_sending(server, {.transform = true}));
    must(start_receiving(client, {.predicted = true}));
    must(server.set_transform({{1, 0, 0}}));
    for (int frame = 0; frame < 10; ++frame) must(server.tick(frame_time));
    for (int frame = 0; frame < 10 + replayed; ++frame) must(client.tick(frame_time));
    const auto body_x = [&] { return position_of(client).x + column(client.model_pose()[0], 3).x; };
    const float start = body_x();
    must(read_packet(client, packet_of(server, 0)));
    must(restore_received(client, 0.2F));
    for (int frame = 0; frame < replayed; ++frame)
      must(client.tick(frame_time, {.poses = false, .replayed = true}));
    for (int frame = 1; frame <= 12; ++frame) {
      must(client.tick(frame_time));
      const float part = static_cast<float>(frame) / 12;
      ASSERT_NEAR(body_x() - start, part * part * (3 - 2 * part), 0.01F) << frame;
    }
  }
}

TEST(Remote, HearsNothingTwiceWhenTheServerRollsBack) {
  Session session = bare_session();
  must(session.server.set("speed", 4));
  std::vector<std::byte> past;
  for (int frame = 0; frame < 300; ++frame) {
    if (frame % 20 == 0) past = snapshot_of(session.server);
    if (frame % 20 == 10) {
      must(session.server.restore(past));
      for (int again = 0; again < 10; ++again)
        must(session.server.tick(frame_time, {.poses = false, .replayed = true}));
    }
    session.tick_server();
    session.tick_remote();
  }
  EXPECT_GT(session.heard.size(), 10U);
  EXPECT_EQ(session.heard,
            std::vector(session.fired.begin(), session.fired.begin() + session.events_by[session.played()]));
}

TEST(Remote, GetsWhatTheServersCallbacksDo) {
  Session session = bare_session();
  int frame = 0;
  session.server.set_callbacks({.update = [](void* user, Character& self, InstanceKind, std::string_view,
                                             float) { play_demo(self, *static_cast<int*>(user)); },
                                .event =
                                    [](void*, Character& self, const Event& event) {
                                      if (event.name == "grab") must(self.set("armed", 1));
                                    },
                                .user = &frame});
  for (; frame < 900; ++frame) {
    session.tick_server();
    session.tick_remote();
  }
  EXPECT_EQ(must(session.remote.get(must(demo_graph().find_parameter("armed")))).x, 1);
  EXPECT_EQ(session.heard,
            std::vector(session.fired.begin(), session.fired.begin() + session.events_by[session.played()]));
}

TEST(Remote, KeepsItsLocalParameters) {
  Session session = bare_session();
  const ParameterId yaw = must(demo_graph().find_parameter("aim_yaw")),
                    speed = must(demo_graph().find_parameter("speed"));
  must(keep_local(session.remote, yaw));
  for (const ParameterId parameter : {yaw, speed}) {
    session.server.set_number(parameter, 2);
    session.remote.set_number(parameter, 3);
  }
  for (int frame = 0; frame < 30; ++frame) {
    session.tick_server();
    session.tick_remote();
  }
  EXPECT_EQ(must(session.remote.get(yaw)).x, 3);
  EXPECT_EQ(must(session.remote.get(speed)).x, 2);
  EXPECT_EQ(message_of(keep_local(session.remote, ParameterId(99))), "the graph has no parameter 99");
}

TEST(Packets, ThatAreDamagedAreRefusedAndChangeNothing) {
  Character server = must(Character::create(demo_graph())), remote = must(Character::create(demo_graph())),
            twin = must(Character::create(demo_graph()));
  must(start_sending(server));
  for (Character* each : {&remote, &twin}) must(start_receiving(*each));
  std::uint32_t acknowledged = 0;
  for (int frame = 0; frame < 200; ++frame) {
    play_demo(server, frame);
    for (Character* each : {&server, &remote, &twin}) must(each->tick(frame_time));
    ASSERT_EQ(remote.hash(), twin.hash());
    ASSERT_EQ(events_of(remote), events_of(twin));
    if (frame % 3 != 0) continue;
    const Packet packet = packet_of(server, frame % 30 == 0 ? 0 : acknowledged);
    for (std::size_t bit = 0; bit < 8 * packet.size(); ++bit) {
      Packet damaged = packet;
      damaged[bit / 8] ^= static_cast<std::byte>(1 << bit % 8);
      ASSERT_FALSE(read_packet(remote, damaged));
      ASSERT_FALSE(read_packet(remote, std::span(packet).first(bit / 8)));
    }
    acknowledged = must(read_packet(remote, packet));
    EXPECT_EQ(must(read_packet(remote, packet)), acknowledged);
    must(read_packet(twin, packet));
  }
}

TEST(Packets, OfAnotherGraphOrCharacterAreRefused) {
  Session one = bare_session(), two = bare_session(), other(RandomGraph(1).graph);
  must(two.server.set("speed", 4));
  for (int frame = 0; frame < 30; ++frame) {
    for (Session* each : {&one, &two, &other}) each->tick_server();
  }
  const std::uint32_t newest = must(replication_status(one.remote)).newest;
  EXPECT_EQ(message_of(read_packet(one.remote, packet_of(two.server, newest))),
            "the packet does not follow on from this character's packets");
  EXPECT_EQ(message_of(read_packet(one.remote, packet_of(other.server, 0))),
            "the packet is damaged, is seconds late, or is from another graph or version");
  must(start_receiving(one.remote));
  EXPECT_EQ(message_of(read_packet(one.remote, packet_of(one.server, newest))),
            "the packet is a delta, and there is no state yet: acknowledge 0");
}

TEST(Packets, StandAloneForAnAcknowledgementThatCannotBeUsed) {
  Session session = bare_session();
  for (int frame = 0; frame < 300; ++frame) {
    play_demo(session.server, frame);
    session.tick_server();
  }
  for (const std::uint32_t acknowledged : {0U, 100U, 301U, UINT32_MAX}) {
    must(start_receiving(session.remote));
    EXPECT_EQ(must(read_packet(session.remote, packet_of(session.server, acknowledged))), 300U);
  }
  std::byte little[4];
  EXPECT_TRUE(
      message_of(write_packet(session.server, 0, little)).starts_with("the packet does not fit in 4 bytes"));
}

TEST(Replication, GoesOnUnbrokenThroughAReloadOfTheSameGraphOnEitherSide) {
  Session session = bare_session({.loses_one_in = 0}, {.delay = 0.1F});
  for (int frame = 0; frame < 300; ++frame) {
    if (frame % 50 == 49) must((frame % 100 > 50 ? session.server : session.remote).reload(demo_graph()));
    play_demo(session.server, frame);
    session.tick_server(frame_time, true);
    session.tick_remote();
    if (frame < 30) continue;
    ASSERT_LT(distance_between(session.remote.model_pose(), session.poses[session.played()]), 1e-4F) << frame;
  }
  EXPECT_EQ(session.heard,
            std::vector(session.fired.begin(), session.fired.begin() + session.events_by[session.played()]));
}

/// It walks, and has a footfall's event every sixth of a second.
Graph walker_with(const std::string& parameters) {
  return must(parse_graph(R"({"format": 1, "model": "hero.glb", "only_clips": ["Walk"], "output": "walk",
      "clips": {"Walk": {"events": [{"name": "a", "at": 0.05}, {"name": "b", "at": 0.22}, {"name": "c", "at": 0.39},
        {"name": "d", "at": 0.55}, {"name": "e", "at": 0.72}, {"name": "f", "at": 0.89}]}},
      "nodes": {"walk": {"type": "clip", "clip": "Walk", "rate": "pace"}}, "parameters": {)" +
                              parameters + "}}",
                          "demo/walker.json"));
}

TEST(Replication, GoesOnInAnotherGraphWhicheverSideReloadsFirst) {
  const Graph before = walker_with(R"("pace": 1, "own": 0)"),
              after = walker_with(R"("more": [0, 0, 0], "own": 0, "pace": 1)");
  for (const int client_at : {96, 99, 103, 110}) {
    Session session(before, {.jitter = 0, .loses_one_in = 0});
    must(keep_local(session.remote, must(before.find_parameter("own"))));
    must(session.remote.set("own", 7));
    for (int frame = 0; frame < 240; ++frame) {
      if (frame == 99) must(session.server.reload(after));
      if (frame == client_at) must(session.remote.reload(after));
      if (frame == 150) must(session.server.set("pace", 1.5F));
      session.may_refuse = frame >= 96 && frame < 120;
      session.tick_server(frame_time, true);
      session.tick_remote();
    }
    EXPECT_TRUE(std::ranges::equal(session.remote.model_pose(), session.poses[session.played()]))
        << client_at;
    EXPECT_EQ(must(session.remote.get(must(after.find_parameter("own")))).x, 7);
    const std::size_t due = session.events_by[session.played()];
    const bool was_told = std::erase(session.heard, overflow_text) > 0;
    EXPECT_TRUE(was_told || session.heard.size() == due) << client_at;
    EXPECT_TRUE(is_subsequence(session.heard, session.fired)) << client_at;
    // Only the packets that are on their way as the client reloads are for the wrong graph.
    EXPECT_GE(session.heard.size() + (client_at < 103 ? 1 : 0), due) << client_at;
    EXPECT_GT(due, 20U);
  }
}

TEST(Replication, AllocatesOnlyAsItStartsAndSurvivesARefusal) {
  CountingAllocator counter;
  {
    Crowd crowd = must(Crowd::create({.allocator = counter.get()}));
    Character server = must(crowd.spawn(demo_graph())), remote = must(crowd.spawn(demo_graph()));
    const std::size_t held = counter.held, size = server.size_in_memory() + remote.size_in_memory();
    for (int refused = 0; refused < 3; ++refused) {
      counter.refuse_at = counter.calls + refused;
      EXPECT_FALSE(start_sending(server));
      counter.refuse_at = counter.calls + refused;
      EXPECT_FALSE(start_receiving(remote));
    }
    must(start_sending(server));
    must(start_receiving(remote));
    EXPECT_EQ(server.size_in_memory() + remote.size_in_memory() - size, counter.held - held);
    const std::size_t calls = counter.calls;
    std::uint32_t acknowledged = 0;
    for (int frame = 0; frame < 100; ++frame) {
      play_demo(server, frame);
      must(crowd.tick(frame_time));
      if (frame % 20 < 5) acknowledged = must(read_packet(remote, packet_of(server, acknowledged)));
    }
    EXPECT_EQ(counter.calls, calls);
  }
  EXPECT_EQ(counter.held, 0U);
}

/// Counts its updates, which fire events, and its poses.
struct Counter {
  static constexpr std::string_view name = "counter", doc = "Counts.";
  struct Settings {
    NodeRef input;
  };
  struct State {
    std::uint32_t updates = 0, poses = 0;
  };
  static void describe(Fields& fields, Settings& settings) { fields.input(settings.input); }
  static void prepare(Settings& /*settings*/, NodeBuilder& builder) { builder.reserve_events(); }
  static void weigh(const Settings& settings, State& state, WeightPass& pass) {
    if (++state.updates % 7 == 0) pass.fire("seventh");
    pass.give(settings.input, 1);
  }
  static void evaluate(const Settings& /*settings*/, State& state, PosePass& pass) {
    pass.pose.set_translation(CompactIndex(0), {static_cast<float>(++state.poses), 0, 0});
  }
};
struct SplitCounter : Counter {
  static constexpr std::size_t gameplay_bytes = offsetof(State, poses);
};

Graph graph_with(const NodeType& type, const std::string& keys) {
  return must(parse_graph(
      R"({"format": 1, "model": "hero.glb", "only_clips": [], "output": "out", "nodes": {"in": {"type": "rest"},
      "out": {"input": "in", )" +
          keys + "}}}",
      "demo/custom.json", {.graph = {.node_types = {&type, 1}}}));
}

TEST(CustomNodes, AreSentWithNoCodeOfTheirOwn) {
  static constexpr NodeType spin = node_type<Spin>();
  Session session(graph_with(spin, R"("type": "spin", "bone": "spine", "speed": 2.3)"));
  for (int frame = 0; frame < 120; ++frame) {
    session.is_down = frame < 40;
    session.tick_server(frame_time, true);
    if (!session.is_down) session.tick_remote();
  }
  EXPECT_TRUE(std::ranges::equal(session.remote.model_pose(), session.poses[session.played()]));
  EXPECT_GT(session.heard.size(), 1U);
}

TEST(CustomNodes, KeepWhatOnlyShowsToThemselves) {
  static constexpr NodeType counter = node_type<SplitCounter>();
  Session session(graph_with(counter, R"("type": "counter")"), {.loses_one_in = 0});
  for (int frame = 0; frame < 100; ++frame) {
    session.tick_server();
    session.tick_remote();
  }
  EXPECT_EQ(must(state_hash(session.remote)), session.hashes[session.played()]);
  EXPECT_EQ(session.heard.size(), session.played() / 7);
  EXPECT_EQ(column(session.remote.model_pose()[0], 3).x, 100);
}

TEST(CustomNodes, ThatMixBothKindsOfStateMustSayWhichIsWhich) {
  static constexpr NodeType counter = node_type<Counter>();
  Character character = must(Character::create(graph_with(counter, R"("type": "counter")")));
  EXPECT_TRUE(message_of(state_hash(character)).starts_with(R"(node type "counter" )"));
  EXPECT_EQ(message_of(start_sending(character)), message_of(state_hash(character)));
}

}  // namespace
}  // namespace lissom::test
