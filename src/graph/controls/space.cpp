#include "graph/controls/space.hpp"

namespace lissom {

void Space::describe(Fields& fields, std::string_view doc) {
  const Field field{"space", doc};
  const bool of_bone = fields.is(field, Shape::object);
  if (!of_bone || !fields.reading()) fields.choice(field, kind, {"model", "world"});
  if (of_bone) fields.object(field, [&] { fields.bone(required("bone", "Whose axes to use."), bone); });
}

void Space::prepare(NodeBuilder& builder) {
  if (!bone) return;
  kind = Kind::bone;
  path = BonePath::to(bone, builder);
  units = reciprocal(axis_lengths(rest_matrix(builder.skeleton(), bone)));
}

Vec3 Space::point(Vec3 given, const NodePass& pass, const ControlledPose& pose) const {
  if (kind == Kind::model) return given;
  if (kind == Kind::bone) return path.point_out(pose, given * units);
  const WorldPoint& origin = pass.surroundings().transform.position;
  return vector({static_cast<float>(given.x - origin.x), static_cast<float>(given.y - origin.y),
                 static_cast<float>(given.z - origin.z)},
                pass, pose);
}

Vec3 Space::vector(Vec3 given, const NodePass& pass, const ControlledPose& pose) const {
  if (kind == Kind::model) return given;
  if (kind == Kind::bone) return path.vector_out(pose, given * units);
  const WorldTransform& transform = pass.surroundings().transform;
  return rotate(conjugate(transform.rotation), given) * reciprocal(transform.scale);
}

Orientation Space::orientation(const NodePass& pass, const ControlledPose& pose) const {
  if (kind != Kind::world) return path.orientation(pose);
  const WorldTransform& transform = pass.surroundings().transform;
  return Orientation{}.scaled(transform.scale).then({{}, conjugate(transform.rotation)});
}

bool ControlPoint::describe(Fields& fields, const Field& field) {
  const bool on_bone = fields.is(field, Shape::object);
  if (!on_bone || !fields.reading()) {
    if (fields.expression(field, position, Quantity::length) && !on_bone) return true;
  }
  return on_bone && fields.object(field, [&] {
    const Field bone{"bone", "As the input pose has it in this frame."},
        named{"socket", "In place of a bone."};
    if (fields.is(bone, Shape::text) == fields.is(named, Shape::text))
      fields.error("",
                   Error(ErrorCode::bad_input, Quoted{field.key}, R"( needs either a "bone" or a "socket")"));
    fields.bone(bone, space.bone);
    if (fields.socket(named, socket)) space.bone = socket.bone;
    fields.expression({"offset", "Metres along the axes of that bone or socket."}, position,
                      Quantity::length);
  });
}

void ControlPoint::prepare(const Space& of_node, NodeBuilder& builder) {
  if (!space.bone) space = of_node;
  space.prepare(builder);
}

Vec3 ControlPoint::show(InspectPass& pass, std::string_view role) const {
  const Vec3 at = space.bone ? transform_point(pass.model[pass.skeleton().bone(space.bone).value],
                                               in_space(pass) * space.units)
                             : get(pass, ControlledPose(pass.skeleton()));
  pass.out.shape({.kind = DebugShape::Kind::point, .role = role, .a = at});
  return at;
}

void show_bones(InspectPass& pass, std::span<const CompactIndex> path, int index) {
  for (std::size_t i = 1; i < path.size(); ++i) {
    pass.out.shape({.kind = DebugShape::Kind::line,
                    .role = "bone",
                    .index = index,
                    .a = shown_at(pass, path[i - 1]),
                    .b = shown_at(pass, path[i])});
  }
}

}  // namespace lissom
