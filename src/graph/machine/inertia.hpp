#pragma once
#include "lissom/node.hpp"

namespace lissom {

/// Smooths a cut in a node's pose. The old pose is no longer computed: it coasts on at its last velocity,
/// slowing down, while the new one eases in, so neither position nor velocity jumps. It takes the node's
/// extra state.
class Inertia {
 public:
  struct State {
    // Update's.
    double elapsed = 0;
    float duration = 0;
    std::uint32_t cut_at = 0;  ///< The tick.
    // Evaluation's.
    Continuity poses;
    float step = 0;  ///< Between the two poses of the history.
    std::uint16_t history_bones[2] = {}, coasting_bones = 0, newest = 0;
    // The curves'.
    std::uint32_t curves_at = 0, fades_curves = 0;
  };

  void prepare(NodeBuilder& builder) noexcept;
  /// Without `prepare` there is no history, and a cut stays one.
  bool is_prepared() const noexcept { return groups_ > 0; }

  /// Comes before the update's `advance`.
  static void cut(State& state, const NodePass& pass, float seconds) noexcept;
  static void advance(State& state, const NodePass& pass) noexcept {
    state.elapsed = math::min<double>(state.elapsed + pass.dt(), state.duration);
  }
  /// From 0 at a cut to 1.
  static float progress(const State& state) noexcept;

  void evaluate(State& state, PosePass& pass) const noexcept;
  /// Writes to the state, but only once for an update however often it runs.
  void change_curves(State& state, CurvePass& pass) const noexcept;
  bool is_valid(const State& state) const noexcept;

 private:
  struct Coasting;
  std::byte* history(const NodePass& pass, std::size_t which) const noexcept;
  Coasting* coasting(const NodePass& pass) const noexcept;
  void capture(State& state, const NodePass& pass) const noexcept;

  std::size_t groups_ = 0;
  std::span<CurveRef> curves_;
};

}  // namespace lissom
