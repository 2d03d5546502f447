#pragma once
// Declarations for the names that the manual's C++ snippets use. They are compiled, never linked.
#include <thread>

#include "custom_node.hpp"
#include "lissom/graph_file.hpp"
#include "lissom/leader_pose.hpp"
#include "lissom/ragdoll.hpp"
#include "lissom/retarget.hpp"
#include "lissom/script.hpp"

extern lissom::Graph graph;
extern lissom::Crowd crowd;
extern lissom::Character character;
extern lissom::Skeleton armour_skeleton;
extern lissom::Result<lissom::Skeleton> skeleton;
extern lissom::Result<lissom::Model> capture, hero;
extern std::vector<std::byte> bytes;
extern float dt;

void report(std::string_view message);
void check(const lissom::Status& status);
void react_to(const lissom::Event& event);
void draw(std::span<const lissom::Matrix> matrices);
void simulate_physics();
void give_inputs(lissom::Character& character, int frame);
void send_packet(std::span<const std::byte> packet);
std::span<const std::byte> receive_packet();
void send_acknowledgement(std::uint32_t frame);
std::uint32_t acknowledged_frame();
std::uint64_t predicted_hash(std::uint32_t frame);
float ground_height();
float cast_down(double x, double z);
lissom::Vec3 enemy_position();
lissom::Vec3 wanted_velocity();
void deal_damage(float amount);
bool was_hit();
void step_ragdoll(std::span<const lissom::RagdollTarget> targets, std::span<lissom::BodyTransform> bodies);
bool bodies_are_at_rest();
bool pressed(std::string_view button);
lissom::WorldTransform where_she_is();
std::vector<std::byte> bytes_of(std::string_view path);
