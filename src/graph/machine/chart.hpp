#pragma once
// A state machine's settings.
#include "graph/clips/clip_entry.hpp"
#include "lissom/node.hpp"

namespace lissom {

enum class BlendCurve : std::uint8_t { linear, smooth, ease_in, ease_out };

struct ChartState {
  NodeRef pose;            ///< None for a conduit.
  std::uint8_t reads = 0;  ///< All that the conditions on its ways out read, as Expression::Reads.
  std::span<std::uint16_t> exits;
  std::string_view name, enter_event, exit_event;
};

/// Bones that a transition blends in a time of their own.
struct BlendRegion {
  const BoneMask* mask = nullptr;
  float duration = -1;  ///< Below 0 for the transition's.
};

struct Transition {
  static constexpr std::size_t max_regions = 8;
  struct BoneTime {
    CompactIndex bone;
    float duration = 0;
  };

  Expression when = 1, duration = 0.2F;
  std::uint16_t to = 0;
  BlendCurve curve = BlendCurve::linear;
  BlendKind blend = BlendKind::crossfade;
  bool from_any = false, restart = false;
  float longest_region = 0;
  std::span<BlendRegion> regions;  ///< Empty, or all the bones, with those of the transition's own time last.
  std::string_view condition = "true";
  std::span<std::uint16_t> from;
  std::span<BoneTime> bones;
};

class Chart {
 public:
  void describe(Fields& fields) noexcept;
  void prepare(NodeBuilder& builder) noexcept;
  /// The error names the nearest state.
  Result<std::uint16_t> find(std::string_view name) const noexcept;

  std::span<ChartState> states;
  std::span<Transition> transitions;
  std::span<std::uint16_t> wildcards;
  std::uint16_t initial = 0;
  bool skips_first_blend = false, restarts = false;

 private:
  void describe_states(Fields& fields) noexcept;
  void describe_transition(Fields& fields, Transition& transition) const noexcept;
  bool describe_state_name(Fields& fields, const Field& field, std::uint16_t& state,
                           bool* any = nullptr) const noexcept;
  void list_exits(NodeBuilder& builder) noexcept;
  void note_what_is_read() noexcept;
  void warn_of_unreachable(NodeBuilder& builder) const noexcept;

  std::span<std::uint16_t> by_name_;
};

}  // namespace lissom
