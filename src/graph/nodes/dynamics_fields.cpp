#include "graph/nodes/dynamics_fields.hpp"

#include <algorithm>

namespace lissom {
namespace {

constexpr float degree = math::radians(1), straight_angle = math::radians(180);
constexpr float farthest = 1e4F;
constexpr Range a_length{0, farthest}, a_place{-farthest, farthest};

class Describer {
 public:
  Describer(Fields& fields, DynamicsFields& node) : fields_(fields), node_(node) {}

  void chains() {
    fields_.list(required("chains", "The bones to simulate."), node_.chains,
                 [&](DynamicsFields::Chain& item) { chain(item); });
  }

  void forces() {
    live({"weight", "Blends from the input pose to the simulated one. At 0 nothing is simulated."},
         node_.weight);
    fields_.expression({"gravity", "In the world."}, node_.gravity, Quantity::length);
    live({"gravity_scale", "Multiplies gravity."}, node_.gravity_scale);
    fields_.flag({"scale_gravity",
                  "Gravity grows with the character's scale, so a chain has the same shape at any size."},
                 node_.solver.scale_gravity);
    fields_.expression({"force", "An acceleration in the world."}, node_.force, Quantity::length);
    node_.is_constant &= node_.gravity.is_constant() && node_.force.is_constant();
    live({"linear_damping", "The fraction of velocity lost in one second."}, node_.linear_damping,
         zero_to_one);
    live({"angular_damping", "The fraction of spin lost in one second."}, node_.angular_damping, zero_to_one);
    live({"wind_scale", "How strongly the character's wind drags the bodies."}, node_.wind_scale,
         not_negative);
    live({"gust", "Gusts vary the wind by up to this fraction of it."}, node_.gust, {0, 10});
    live({"reset", "While true, puts the bodies back on the animation, at rest."}, node_.reset);
  }

  void movement() {
    const Field field{
        "space", "Only movement relative to it swings the bodies. From a list, `space_index` picks one."};
    if (fields_.is(field, Shape::list)) {
      fields_.list(field, node_.spaces, [&](DynamicsFields::Space& item) { space(this_item, item); });
    }
    if (DynamicsFields::Space one; space(field, one)) {
      node_.spaces = fields_.array<DynamicsFields::Space>(1);
      std::ranges::fill(node_.spaces, one);
    }
    live({"space_index", "Which of a list of spaces is in use, from 0."}, node_.space_index, not_negative);
    live({"movement_scale", "How much of the character's movement through the world is felt."},
         node_.movement_scale, {0, 100});
    live({"turn_scale", "How much of its turning is felt, on top of that."}, node_.turn_scale, {0, 100});
    live({"max_speed", "The most that is felt, in metres a second."}, node_.max_speed, not_negative);
    live({"max_acceleration", "The most that is felt, in metres a second squared."}, node_.max_acceleration,
         not_negative);
    fields_.set_quantity(node_.max_speed, Quantity::length);
    fields_.set_quantity(node_.max_acceleration, Quantity::length);
    live({"max_turn_rate", "The most that is felt, in degrees a second."}, node_.max_turn_rate, not_negative);
    fields_.number({"teleport_distance", "A longer move in one tick counts as a teleport."},
                   node_.solver.teleport_distance, a_length);
  }

  void colliders() {
    fields_.list({"planes", "Bodies stay on the side that each normal points to."}, node_.planes,
                 [&](DynamicsFields::Collider& item) {
                   collider(item, LimitShape::plane);
                   fields_.vector({"point", "On the plane."}, item.settings.a, a_place);
                   if (fields_.vector(required("normal", "Of any length."), item.settings.b, a_place) &&
                       item.settings.b == Vec3{}) {
                     complain("normal", R"("normal" has no direction)");
                   }
                 });
    fields_.list({"spheres", "Each keeps bodies out, or in."}, node_.spheres,
                 [&](DynamicsFields::Collider& item) {
                   collider(item, LimitShape::sphere);
                   fields_.vector({"center", "From the bone's origin."}, item.settings.a, a_place);
                 });
    fields_.list({"capsules", "Each keeps bodies out, or in."}, node_.capsules,
                 [&](DynamicsFields::Collider& item) {
                   collider(item, LimitShape::capsule);
                   fields_.vector({"a", "One end of its axis."}, item.settings.a, a_place);
                   fields_.vector({"b", "The other end."}, item.settings.b, a_place);
                 });
    const Field fit{"fit_capsules",
                    "Fits capsules to the skin of these bones; true takes all that a chain can reach."};
    if (fields_.is(fit, Shape::flag)) fields_.flag(fit, node_.solver.fit_nearby);
    if (fields_.is(fit, Shape::list)) bones(fit, node_.fitted);
    fields_.list({"links", "Ties neighbouring chains together, as in a cape or a skirt."}, node_.rows,
                 [&](DynamicsFields::Row& item) { row(item); });
    fields_.flag({"world", "The bodies also stay out of the colliders that the game gives the character."},
                 node_.solver.world);
  }

  void stepping() {
    DynamicsSettings& solver = node_.solver;
    fields_.number({"rate", "Steps a second, whatever the frame rate."}, solver.rate, {20, 2000});
    count({"max_steps", "In one tick; the rest of a longer tick is dropped."}, solver.max_steps, {1, 1024});
    count({"iterations", "Solves in a step. More catch colliders that a solve runs into."}, solver.iterations,
          {1, 32});
    count({"pose_iterations", "The most passes that turn each output bone out of the colliders."},
          solver.pose_iterations, {0, 32});
    fields_.number({"warm_up", "Seconds of settling before the first pose."}, solver.warm_up, {0, 10});
    fields_.flag({"sleep", "Chains that are still take no steps until something moves."}, solver.sleep);
  }

 private:
  template <class... Parts>
  void complain(std::string_view key, const Parts&... parts) {
    if (fields_.reading()) fields_.error(key, Error(ErrorCode::bad_input, parts...));
  }

  /// A constant is checked here; the solver clamps the rest.
  bool live(const Field& field, Expression& value, Range range = {}) {
    if (!fields_.expression(field, value)) return false;
    node_.is_constant &= value.is_constant();
    if (!value.is_constant() || (value.constant >= range.min && value.constant <= range.max)) return true;
    if (range.max == largest_value) {
      complain(field.key, Quoted{field.key}, " is ", value.constant, " but must be at least ", range.min);
    } else {
      complain(field.key, Quoted{field.key}, " is ", value.constant, " but must be from ", range.min, " to ",
               range.max);
    }
    return false;
  }

  bool tunable(const Field& field, std::optional<Tunable>& value, float unit = 1, float usual = 0,
               Quantity quantity = Quantity::plain) {
    Expression expression = usual;
    if (!live(field, expression, not_negative)) return false;
    fields_.set_quantity(expression, quantity);
    value = expression.constant * unit;
    if (expression.is_constant()) return true;
    if (node_.parameter_count == DynamicsFields::most_parameters)
      complain(field.key, "a node can have at most ", node_.parameter_count,
               " settings that are expressions");
    for (DynamicsFields::LiveParameter& parameter : fields_.array<DynamicsFields::LiveParameter>(1)) {
      parameter = {expression, node_.last_parameter};
      node_.last_parameter = &parameter;
      value = Tunable(unit, static_cast<std::uint16_t>(node_.parameter_count++));
    }
    return true;
  }

  void number(const Field& field, std::optional<float>& value, float usual, Range range) {
    if (fields_.number(field, usual, range)) value = usual;
  }
  void vector(const Field& field, std::optional<Vec3>& value, Range range) {
    if (Vec3 given; fields_.vector(field, given, range)) value = given;
  }
  /// Degrees about X, then Y, then Z.
  void rotation(const Field& field, std::optional<Quat>& value) {
    Vec3 turn;
    if (!fields_.vector(field, turn, {-360, 360})) return;
    turn = turn * degree;
    value = axis_angle({0, 0, 1}, turn.z) * axis_angle({0, 1, 0}, turn.y) * axis_angle({1, 0, 0}, turn.x);
  }
  void count(const Field& field, std::uint32_t& value, Range range) {
    int given = static_cast<int>(value);
    fields_.integer(field, given, range);
    value = static_cast<std::uint32_t>(given);
  }
  bool bones(const Field& field, std::span<CompactIndex>& list) {
    return fields_.list(field, list, [&](CompactIndex& bone) { fields_.bone(this_item, bone); });
  }
  bool is_free(const Field& field) {
    int only = -1;
    return fields_.is(field, Shape::text) && fields_.choice(field, only, {"free"});
  }

  bool axis(std::string_view key, AxisRange& range, float unit) {
    const Field field{key, R"([min, max], or "free".)"};
    const bool free = is_free(field);
    if (free) range = AxisRange::free();
    float ends[2] = {};
    if (!fields_.is(field, Shape::list) || !fields_.numbers(field, ends)) return free;
    if (ends[0] > ends[1])
      complain(key, Quoted{key}, " has a minimum of ", ends[0], ", above its maximum of ", ends[1]);
    range = {ends[0] * unit, ends[1] * unit};
    return true;
  }
  bool axes(AxisRanges& ranges, float unit) {
    const bool x = axis("x", ranges.x, unit), y = axis("y", ranges.y, unit), z = axis("z", ranges.z, unit);
    return x || y || z;
  }

  void linear(BodySettings& body) {
    const Field field{"linear",
                      "How far the bone's origin may slide along each axis. What is left out is locked."};
    if (is_free(field)) body.linear = {AxisRange::free(), AxisRange::free(), AxisRange::free()};
    if (fields_.is(field, Shape::object)) fields_.object(field, [&] { axes(body.linear.emplace(), 1); });
  }

  /// What is left out is free, except at a tip, which then has the chain's.
  void angular(BodySettings& body, bool is_tip) {
    const Field field{
        "angular",
        "How far the bone may turn from its animation, in degrees: a cone and a twist, or axis by axis."};
    const auto members = [&] {
      if (!is_tip) body.cone = body.twist = straight_angle;
      const bool cone = tunable({"cone", "The half-angle about the twist axis."}, body.cone, degree, 180);
      const bool twist = tunable({"twist", "To either side."}, body.twist, degree, 180);
      AxisRanges ranges{AxisRange::free(), AxisRange::free(), AxisRange::free()};
      if (!axes(ranges, degree)) return;
      body.angular = ranges;
      if (!fields_.reading() || !(cone || twist)) return;
      fields_.warn(cone ? "cone" : "twist",
                   Error(ErrorCode::bad_input, R"("cone" and "twist" are ignored beside "x", "y" or "z")"));
    };
    if (is_free(field)) body.cone = body.twist = straight_angle;
    if (fields_.is(field, Shape::object)) fields_.object(field, members);
    vector({"twist_axis", "The axis of the cone and the twist; by default the direction of `offset`."},
           body.twist_axis, a_place);
    rotation(
        {"limit_rotation",
         "Turns the axes of `angular` from the bone's: degrees about X, then Y, then Z. Their Y is then the "
         "middle of the limits, and stands for the twist axis."},
        body.limit_rotation);
    if (bool dominates = false;
        fields_.flag({"parent_dominates", "The body follows its parent, and never pulls on it."}, dominates))
      body.parent_dominates = dominates;
  }

  void springs(BodySettings& body) {
    tunable({"linear_spring", "Pulls the origin to the animation: the body's natural frequency, in Hz."},
            body.linear_spring);
    tunable({"angular_spring",
             "Turns the bone to the animation: the natural frequency of the body alone, in Hz."},
            body.angular_spring);
    tunable({"stiffness", "The same, as the frequency of the body with all that hangs from it."},
            body.stiffness);
    number({"spring_damping", "The springs' damping ratio: 1 just stops a wobble."}, body.spring_damping, 0,
           {0, 10});
    vector({"linear_target", "Where the linear spring pulls to, from the animated origin."},
           body.linear_target, a_place);
    rotation({"angular_target", "Where the angular springs pull to: degrees about X, then Y, then Z."},
             body.angular_target);
  }

  void collision(BodySettings& body) {
    number({"radius", "Of the capsule; by default half of the box's shortest edge."}, body.radius, 0,
           a_length);
    number({"friction", "The coefficient against colliders. One of the world's may have a higher one."},
           body.friction, 0, {0, 10});
    const Field field{"collision", "What the colliders hold: a shape, or a radius around the box's centre."};
    if (int shape = 0;
        fields_.is(field, Shape::text) &&
        fields_.choice(field, shape, {"capsule", "center", "inner_sphere", "outer_sphere", "none"})) {
      constexpr Collision shapes[] = {Collision::capsule, Collision::center, Collision::inner_sphere,
                                      Collision::outer_sphere, Collision::none};
      body.collision = shapes[shape];
    }
    if (float radius = 0; fields_.is(field, Shape::number) && fields_.number(field, radius, a_length)) {
      body.collision = Collision::sphere;
      body.radius = radius;
    }
  }

  void body(BodySettings& body, bool is_tip = false) {
    vector(
        {"box", "Full edge lengths, which set the inertia; by default the bone's length by a fifth of it."},
        body.box, a_length);
    vector({"offset", "From the bone's origin to the box's centre; by default half way to its children."},
           body.offset, a_place);
    number({"mass", "Only ratios within a chain matter."}, body.mass, 1, {1e-3F, 1e3F});
    linear(body);
    angular(body, is_tip);
    springs(body);
    collision(body);
    constexpr DynamicsTuning usual;
    number({"linear_damping", "Instead of the node's."}, body.linear_damping, usual.linear_damping,
           zero_to_one);
    number({"drag",
            "Instead of `linear_damping`, for thicker air: it slows the body by this many times its "
            "velocity, in a second."},
           body.drag, 0, {0, 2000});
    number({"angular_damping", "Instead of the node's."}, body.angular_damping, usual.angular_damping,
           zero_to_one);
    number({"gravity_scale", "Multiplies the node's."}, body.gravity_scale, 1, {-100, 100});
    number({"wind_scale", "Multiplies the node's."}, body.wind_scale, 1, {0, 100});
  }

  void groups(std::string_view doc, std::uint64_t& bits) {
    std::uint64_t named = 0;
    std::span<std::string_view> names;
    const auto item = [&](std::string_view& name) {
      if (!fields_.text(this_item, name)) return;
      const auto known = std::span(groups_).first(group_count_);
      const auto place = static_cast<std::size_t>(std::ranges::find(known, name) - known.begin());
      if (place == std::size(groups_)) return complain("", "a node can have at most ", place, " groups");
      if (place == group_count_) groups_[group_count_++] = name;
      named |= std::uint64_t{1} << place;
    };
    if (fields_.list({"groups", doc}, names, item)) bits = named;
  }

  void chain(DynamicsFields::Chain& chain) {
    ChainSettings& settings = chain.settings;
    fields_.bone(required("bone", "The first."), chain.bone);
    fields_.bone({"end", "The last; without one, the chain is one body."}, chain.end);
    fields_.flag({"branch", "Takes the whole subtree."}, settings.branch);
    fields_.choice({"preset", "Gives whatever settings are left out."}, settings.preset,
                   {"none", "hair", "tail", "cape", "pendant"});
    body(settings.body);
    fields_.object({"tip", "Settings for the last body; those before it are blended towards them."},
                   [&] { body(settings.tip, true); });
    fields_.map({"bodies", "Settings for single bodies, by bone."}, chain.bodies,
                [&](std::string_view name, DynamicsFields::Body& own) {
                  own.bone = fields_.bone_named(name);
                  body(own.settings);
                });
    groups("It is held only by the colliders that have one of these names, or no `groups`.", settings.groups);
    fields_.flag({"self_collision",
                  "Its bodies keep out of its other branches, and out of the other chains that set this."},
                 settings.self_collision);
  }

  void collider(DynamicsFields::Collider& collider, LimitShape shape) {
    collider.settings.shape = shape;
    fields_.bone({"bone", "It follows this bone's animation; without one it is fixed in model space."},
                 collider.bone);
    groups("It holds only the chains that have one of these names, or no `groups`.",
           collider.settings.groups);
    if (shape == LimitShape::plane) return;
    if (std::optional<Tunable> radius;
        tunable(required("radius", "In metres."), radius, 1, 0, Quantity::length))
      collider.settings.radius = radius.value_or(0);
    int side = 0;
    fields_.choice({"keep", "Where the bodies stay."}, side, {"outside", "inside"});
    collider.settings.inside = side == 1;
  }

  void row(DynamicsFields::Row& row) {
    if (bones(required("bones", "Simulated bones, side by side; each is tied to the next."), row.bones) &&
        row.bones.size() < 2) {
      complain("bones", "a link needs at least two bones");
    }
    fields_.flag({"closed", "Ties the last to the first too."}, row.closed);
    fields_.flag({"descend", "Ties their children likewise, down to the ends."}, row.settings.descend);
    fields_.number({"stretch", "The fraction by which a distance may grow."}, row.settings.stretch, {0, 100});
    fields_.number({"squeeze", "The fraction by which it may shrink."}, row.settings.squeeze, zero_to_one);
    fields_.flag(
        {"collide", "Colliders hold the line between the bones too, so that a leg cannot pass between them."},
        row.settings.collide);
  }

  bool space(const Field& field, DynamicsFields::Space& space) {
    const bool named =
        fields_.is(field, Shape::text) && fields_.choice(field, space.kind, {"world", "model", "root"});
    const auto members = [&] {
      space.kind = DynamicsSpace::of_bone;
      fields_.bone(required("bone", "The bone whose space it is."), space.bone);
    };
    return (fields_.is(field, Shape::object) && fields_.object(field, members)) || named;
  }

  Fields& fields_;
  DynamicsFields& node_;
  std::string_view groups_[64];
  std::size_t group_count_ = 0;
};

/// Turns what was read into the solver's lists.
class SettingsConverter {
 public:
  explicit SettingsConverter(NodeBuilder& builder) : builder_(builder) {}

  template <class To, class From>
  std::span<const To> all(std::span<From> items) {
    const std::span<To> result = builder_.array<To>(items.size());
    for (std::size_t i = 0; i < result.size(); ++i) result[i] = of(items[i]);
    return result;
  }

  std::span<const LimitSettings> colliders(const DynamicsFields& node) {
    const auto result =
        builder_.array<LimitSettings>(node.planes.size() + node.spheres.size() + node.capsules.size());
    std::size_t count = 0;
    for (const auto list : {node.planes, node.spheres, node.capsules}) {
      for (std::size_t i = 0; i < list.size() && count < result.size(); ++i) {
        result[count] = list[i].settings;
        result[count++].bone = of(list[i].bone);
      }
    }
    return result;
  }

  std::span<const LinkSettings> links(std::span<const DynamicsFields::Row> rows) {
    const auto pairs = [](const DynamicsFields::Row& row) {
      return row.bones.size() - (row.closed && row.bones.size() > 2 ? 0 : 1);
    };
    std::size_t total = 0, count = 0;
    for (const DynamicsFields::Row& row : rows) total += pairs(row);
    const auto result = builder_.array<LinkSettings>(total);
    for (const DynamicsFields::Row& row : rows) {
      for (std::size_t i = 0; i < pairs(row) && count < result.size(); ++i) {
        LinkSettings& link = result[count++] = row.settings;
        link.a = of(row.bones[i]);
        link.b = of(row.bones[(i + 1) % row.bones.size()]);
      }
    }
    return result;
  }

 private:
  BoneIndex of(CompactIndex bone) const { return bone ? builder_.skeleton().bone(bone) : BoneIndex(); }
  BodyOverride of(const DynamicsFields::Body& body) const { return {of(body.bone), body.settings}; }
  DynamicsSpace of(const DynamicsFields::Space& space) const { return {space.kind, of(space.bone)}; }
  ChainSettings of(const DynamicsFields::Chain& chain) {
    ChainSettings settings = chain.settings;
    settings.bone = of(chain.bone);
    settings.end = of(chain.end);
    settings.bodies = all<BodyOverride>(chain.bodies);
    return settings;
  }

  NodeBuilder& builder_;
};

}  // namespace

void DynamicsFields::describe(Fields& fields) noexcept {
  Describer describer(fields, *this);
  describer.chains();
  describer.forces();
  describer.colliders();
  describer.movement();
  describer.stepping();
}

Dynamics DynamicsFields::build(NodeBuilder& builder) const noexcept {
  SettingsConverter convert(builder);
  DynamicsSettings settings = solver;
  if (is_constant) settings.usual_tuning = tuning({nullptr, nullptr});
  settings.chains = convert.all<ChainSettings>(chains);
  settings.limits = convert.colliders(*this);
  settings.links = convert.links(rows);
  settings.spaces = convert.all<DynamicsSpace>(spaces);
  settings.fitted = convert.all<BoneIndex>(fitted);
  const Result<Dynamics> dynamics = Dynamics::create(builder.skeleton(), settings, builder.allocator());
  if (!dynamics) {
    builder.error("chains", dynamics.error());
    return {};
  }
  for (const std::string_view warning : dynamics->warnings())
    builder.warn("", Error(ErrorCode::bad_input, warning));
  return *dynamics;
}

DynamicsTuning DynamicsFields::tuning(const Parameters& parameters) const noexcept {
  return {parameters.get_weight(weight),
          parameters.get(gravity),
          parameters.get(gravity_scale),
          parameters.get(force),
          parameters.get(linear_damping),
          parameters.get(angular_damping),
          parameters.get(wind_scale),
          parameters.get(gust),
          parameters.get(movement_scale),
          parameters.get(turn_scale),
          parameters.get(max_speed),
          parameters.get(max_acceleration),
          parameters.get(max_turn_rate) * degree,
          static_cast<std::uint32_t>(math::max(parameters.get(space_index), 0.0F))};
}

void DynamicsFields::read_parameters(const Parameters& parameters, std::span<float> values) const noexcept {
  std::size_t index = parameter_count;
  for (const LiveParameter* live = last_parameter; live != nullptr; live = live->earlier)
    values[--index] = parameters.get(live->expression);
}

}  // namespace lissom
