#include "graph/ragdoll/edits.hpp"

namespace lissom::ragdoll {
namespace {

void describe_body(Fields& fields, BodyEdit& body) {
  constexpr Range place{-1e4F, 1e4F}, size{1e-4F, 1e6F};
  const auto angles = [&](const Field& field, AngleRange& range) {
    range.is_given = fields.numbers(field, range.ends, {-175, 175});
  };
  body.has_a =
      fields.vector({"a", "One end of the capsule's axis, in metres along the bone's axes."}, body.a, place);
  body.has_b = fields.vector({"b", "The other end."}, body.b, place);
  fields.number({"radius", "Of the capsule, in metres. Fitted if left out."}, body.radius, size);
  fields.number({"mass", "Kilograms. By its volume if left out."}, body.mass, size);
  angles({"bend", "The least and the most that its joint bends, in degrees."}, body.bend);
  angles({"side", "The same across that, where more is outwards or up."}, body.side);
  angles({"twist", "The same about the bone."}, body.twist);
  fields.number({"max_torque", "Of its joint's motor, in newton metres. By its load if left out."},
                body.max_torque, size);
}

}  // namespace

void Edits::describe(Fields& fields) {
  fields.map(
      {"bodies", "By bone: changes to its body, a body for a bone that has none, or false for no body."},
      bodies, [&](std::string_view bone, BodyEdit& body) {
        body.bone = bone;
        if (fields.is(this_item, Shape::flag)) fields.flag(this_item, body.is_wanted);
        if (fields.is(this_item, Shape::object))
          fields.object(this_item, [&] { describe_body(fields, body); });
      });
  fields.flag({"only_listed", "Makes no bodies but those under `bodies`."}, only_listed);
  fields.number({"mass", "Of all bodies together, in kilograms. By their volume if left out."}, mass,
                {1e-4F, 1e6F});
  fields.number({"thickness", "Times the radius of each fitted capsule."}, thickness, {0.1F, 10});
  fields.list(
      {"ignore", "Lists of bones whose bodies pass through each other, beside those that touch at rest."},
      ignored, [&](std::span<std::string_view>& bones) {
        fields.list(this_item, bones, [&](std::string_view& bone) { fields.text(this_item, bone); });
      });
}

}  // namespace lissom::ragdoll
