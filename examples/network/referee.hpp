#pragma once
// Judges what a client shows against what the server had. A game needs none of this.
#include <algorithm>
#include <cstdio>
#include <string>
#include <utility>
#include <vector>

#include "../must.hpp"
#include "lissom/network.hpp"

/// The centres of a character's hit-boxes, in model space.
using HitBoxes = std::vector<lissom::Vec3>;

inline HitBoxes hit_boxes_of(const lissom::Character& character) {
  HitBoxes boxes;
  for (const char* bone : {"head", "chest", "hips", "hand_l", "hand_r", "foot_l", "foot_r"})
    boxes.push_back(column(character.model_pose()[must(character.graph().skeleton().find(bone)).value], 3));
  return boxes;
}

inline float farthest_apart(const HitBoxes& a, const HitBoxes& b) {
  float most = 0;
  for (std::size_t i = 0; i < std::min(a.size(), b.size()); ++i) most = std::max(most, length(a[i] - b[i]));
  return most;
}

inline std::vector<std::string> event_names(const lissom::Character& character) {
  std::vector<std::string> names;
  for (const lissom::Event& event : character.events()) names.emplace_back(event.name);
  return names;
}

/// One of the server's frames.
struct Truth {
  HitBoxes boxes;
  std::uint64_t hash = 0;
  std::vector<std::string> events;
};

class Referee {
 public:
  /// After each of a client's frames. `truth` is by the server's frame.
  void watch(lissom::Character& remote, const std::vector<Truth>& truth) {
    const lissom::ReplicationStatus status = must(replication_status(remote));
    if (status.newest == 0) return;
    const HitBoxes boxes = hit_boxes_of(remote);
    // It is in step if it has played a frame of the server's, and no correction is still being blended away.
    const bool has_played = status.played == played_ + 1 && status.buffered >= 0;
    frames_in_step_ = has_played ? frames_in_step_ + 1 : 0;
    if (frames_in_step_ > blend_frames) {
      ++judged_;
      box_error_ = std::max(box_error_, farthest_apart(boxes, truth[status.played].boxes));
      wrong_hashes_ += must(state_hash(remote)) != truth[status.played].hash ? 1 : 0;
    }

    // A pop is a step that is much longer than both the one before it and the one after.
    const float step = farthest_apart(boxes, last_boxes_);
    spike_ = std::max(spike_, steps_[1] - 1.5F * std::max(steps_[0], step));
    steps_[0] = std::exchange(steps_[1], step);
    last_boxes_ = boxes;

    for (const std::string& name : event_names(remote)) heard_.push_back(name);
    played_ = status.played;
    ++frames_;
  }

  /// Prints its findings, and returns whether all was well.
  bool report(const char* name, const std::vector<Truth>& truth) const {
    std::vector<std::string> fired;
    for (std::uint32_t frame = 1; frame <= played_; ++frame)
      fired.insert(fired.end(), truth[frame].events.begin(), truth[frame].events.end());
    // A client that joins late has heard the last of them.
    const bool has_right_events = !heard_.empty() && heard_.size() <= fired.size() &&
                                  std::equal(heard_.rbegin(), heard_.rend(), fired.rbegin());
    const bool agrees = box_error_ < 0.001F && wrong_hashes_ == 0 && judged_ > frames_ * 3 / 4;
    const bool pops = spike_ > 0.01F;
    std::printf("%s:\n  hit-boxes %s: within %.3f mm in the %d of %d frames that were in step\n", name,
                agrees ? "agree" : "DIFFER", box_error_ * 1000, judged_, frames_);
    std::printf("  %s: the worst step sticks out by %.1f cm\n", pops ? "POPS" : "no pops", spike_ * 100);
    std::printf("  %zu events, %s\n", heard_.size(), has_right_events ? "each once and in order" : "WRONG");
    return agrees && !pops && has_right_events;
  }

 private:
  static constexpr int blend_frames = 12;

  HitBoxes last_boxes_;
  std::vector<std::string> heard_;
  std::uint32_t played_ = 0;
  int frames_ = 0, frames_in_step_ = 0, judged_ = 0, wrong_hashes_ = 0;
  float box_error_ = 0, steps_[2] = {}, spike_ = 0;
};
