#pragma once
// Flat records of numbers. With T = float they are one character's, in a definition or a state; the kernel
// transposes them into the same records of vectors. Each has a multiple of four numbers.
//
// Velocities are per step. The simulation's axes do not turn with the character, and its origin is the
// character's at the latest tick, so distance from the world's origin does not matter.
#include <cstdint>

namespace lissom::dynamics {

template <class T>
struct Xyz {
  T x, y, z;
};

template <class T>
struct Xyzw {
  T x, y, z, w;
};

/// A symmetric 3x3 matrix.
template <class T>
struct Symmetric {
  T xx, yy, zz, xy, xz, yz;
};

/// An angle as the cosine and sine of its half.
template <class T>
struct HalfAngle {
  T cos, sin;
};

template <class T>
struct Arc {
  HalfAngle<T> middle, reach;
};

/// What every body has, in its bone's axes at scale 1.
template <class T>
struct BodyRecord {
  Xyz<T> offset;
  T mass;
  Xyz<T> edge_y, edge_z;  ///< Two of the box's axes.
  Xyz<T> moment;          ///< About each of its axes. The kernel takes the first from the other two.
  Xyz<T> lever_squared;   ///< The joint's distance from each of them.
  T arm;                  ///< The longer of bone and offset.
  T mass_below, inertia_below, heaviest;
  Xyz<T> start, end;  ///< The segment that colliders hold.
  T radius;           ///< Negative if they hold nothing.
  T holds_start;      ///< 1 if no parent keeps the segment's start out of the colliders.
  Xyz<T> axis;        ///< The twist axis, or the first Euler axis.
  T per_rest_scale;
  HalfAngle<T> cone, twist;
  T keep_linear, keep_angular;  ///< Of the velocity, in a step; negative for the tuning's.
  T gravity_scale, wind_scale;
  Xyzw<T> angular_target;
  T angular_spring, stiffness, spring_damping;  ///< Frequencies are in radians a step.
  T has_children;
};

template <class T>
struct EulerRecord {
  Xyz<T> middle_axis;
  T in_use;
  Arc<T> arcs[3];
};

template <class T>
struct SlideRecord {
  T low[3], high[3], target[3];
  T spring;
  T unused[2];
};

template <class T>
struct LinkRecord {
  Xyz<T> on_a, on_b;
  T shortest, longest;
};

/// A bone in model space times the character's scale, or on its parent body.
template <class T>
struct Placement {
  Xyzw<T> rotation;
  Xyz<T> position;
  T scale;  ///< Negative for a mirror image, which is taken as a rotation and a reflection through a point.
};

/// A plane's `b` is its normal.
template <class T>
struct ColliderPlace {
  Xyz<T> a, b;
  T radius, unused;
};

template <class T>
struct BodyState {
  Xyzw<T> rotation;
  Xyz<T> spin, velocity;
  /// The turn from the joint's frame to the body, after the last step and after the one before it.
  Xyzw<T> bend, earlier_bend;
  /// The joint's frame at the last step, on the parent body or for a root in the simulation's axes.
  Xyzw<T> frame;
  Xyz<T> joint;
  T hidden;  ///< 1 while a LOD drops the bone; it then falls to 0 as the body fades in.
  T unused[2];
};

template <class T>
struct SlideState {
  T along[3], earlier[3];
  T unused[2];
};

/// A strand's state is this, a BodyState for each body, a SlideState for each that slides, and a
/// ColliderPlace for each collider that holds it.
template <class T>
struct StrandState {
  T started;
  T calm;   ///< Seconds for which it has been still.
  T quiet;  ///< Seconds for which its inputs have been.
  T brake;  ///< From 0 to 1, on a strand that trembles when it should long be at rest.
};

/// What the kernel needs to know of one character's tick.
template <class T>
struct Tick {
  Xyzw<T> heading;  ///< From the model's axes to the simulation's.
  Xyz<T> travel;    ///< Of the model's origin, in this tick.
  Xyz<T> pace;      ///< Of a body that starts, in a step.
  Xyz<T> boost;     ///< Added to every velocity, so that a change of pace is not felt.
  Xyz<T> gravity, force, wind, crosswind;
  T wind_drag, gust, gust_clock;
  T keep_linear, keep_angular;
  T steps;     ///< To take.
  T fraction;  ///< Of a step, by which the tick ends after the last of them.
  T seconds;   ///< 0 if the state is only to be shown.
  T weight;
  T reset, resume, warm_up, disturbed;  ///< 0 or 1.
  T unused[2];
};

template <class Record, class T = float>
inline constexpr std::uint32_t numbers_in = sizeof(Record) / sizeof(T);

}  // namespace lissom::dynamics
