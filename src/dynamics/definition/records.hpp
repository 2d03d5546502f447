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

/// What a spring adds to a step, for each unit of inertia.
template <class T>
struct SpringTerms {
  T pull;    ///< Against the displacement.
  T resist;  ///< Against this step's velocity.
  T assist;  ///< With the last step's, which cancels the damping that `resist` alone would add.
};

/// A BodyRecord as a step uses it, for one size, step length and strength of gravity. A body reads only as
/// far down as it needs.
template <class T>
struct BodyConstants {
  Xyz<T> axis;
  T mass;
  Xyz<T> moment;  ///< About the box's first axis, and how much more about each of the others.
  T arm;
  T center_at, end_at;  ///< How far along a rod's axis its centre and its segment's end are.
  T point_inertia;      ///< Of the mass at the centre, about the joint.
  T per_rest_scale;
  Xyz<T> end;  ///< Of the segment that colliders hold.
  T extent;    ///< 1 if the segment starts at the joint, and 0 if it is a point.
  T half_length, per_length_squared, radius, holds_start;
  HalfAngle<T> cone, twist;
  T keep_linear, keep_angular, gravity_scale, wind_scale;
  T lock_penalty;  ///< For a locked angle.
  T stop_penalty;  ///< Softer, since a hard impact on a stop depends on where in a step it falls.
  T contact_penalty;
  T size;  ///< Scales the record's lengths; negative for a mirror image.

  // For springs.
  SpringTerms<T> spring;         ///< Multiplies the body's own inertia.
  SpringTerms<T> branch_spring;  ///< Already multiplied by the inertia of all that hangs from it.
  T carrying_mass;               ///< `mass` if it has children, and otherwise 0.
  T spring_damping;

  // For a body that is no rod, or whose springs have a target.
  Xyz<T> offset, edge_y, edge_z;
  T unused[3];
  Xyzw<T> angular_target;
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

/// Where a body comes to rest on the rest pose, which is where a warm-up starts.
template <class T>
struct SettledRecord {
  Xyzw<T> bend;
  Xyz<T> slide;
  T unused;
};

template <class T>
struct LinkRecord {
  T shortest, longest;
  T unused[2];
};

/// What only links and friction need of a body.
template <class T>
struct ClothRecord {
  Xyz<T> tip;
  T friction;
};

/// A bone in model space times the character's scale, or on its parent body.
template <class T>
struct Placement {
  Xyzw<T> rotation;
  Xyz<T> position;
  T scale;  ///< Negative for a mirror image, which is taken as a rotation and a reflection through a point.
};

/// A plane's `b` is its normal. A sphere has no `b`, and its state ends before it.
template <class T>
struct ColliderPlace {
  Xyz<T> a;
  T radius;
  Xyz<T> b;
  T unused;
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
  T hidden;  ///< From 0 to 1 as the body fades out. It is 1 while a LOD drops the bone.
  T outrun;  ///< In a strand's first body: 1 if a fast collider was near in the last step.
  T unused;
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
  /// Of its first joint: the mean over the last tick's steps, and how strongly it has lately been changing.
  Xyz<T> anchor_velocity;
  T anchor_acceleration;
};

/// How a character moves, as the simulation feels it.
template <class T>
struct Motion {
  Xyzw<T> rotation;  ///< The model's, in the simulation's space at the last tick.
  Xyzw<T> heading;   ///< From the model's axes to the simulation's.
  Xyz<T> velocity;   ///< In the simulation's axes, in a second.
  T fraction;        ///< Of a step, since the last one.
  Xyz<T> turn_rate;  ///< In the model's axes.
  T phase;           ///< 0 before the start, and then one of those below.
  T space;
  T gust_clock;  ///< In steps of the definition's rate.
  T stride;      ///< How many of those one step stands for.
  T forces;      ///< A checksum of the last tick's, to wake strands when they change.
};
/// The first tick's velocity is the bodies' own from the start, less what the second shows to have been
/// gained in it.
inline constexpr float awaiting_velocity = 1, awaiting_acceleration = 2, running = 3;

/// A DynamicsTuning with every number in range. Forces and damping are for a step of the definition's rate.
template <class T>
struct TuningRecord {
  Xyz<T> gravity, force;
  T pull;  ///< The strength of both together, and at least the Earth's gravity.
  T keep_linear, keep_angular;
  T wind_scale, gust;
  T movement_scale, turn_scale, max_speed, max_acceleration, max_turn_rate;
  T weight, space;
  T in_world;  ///< 0 or 1.
  T unused;
};

template <class Record, class T = float>
inline constexpr std::uint32_t numbers_in = sizeof(Record) / sizeof(T);

}  // namespace lissom::dynamics
