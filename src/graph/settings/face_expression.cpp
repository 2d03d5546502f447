#include "graph/settings/face_expression.hpp"

#include "base/hash.hpp"

namespace lissom {
namespace {

FaceExpression::Group group_of_preset(std::string_view name) {
  constexpr const char* presets[] = {"blink",     "blinkLeft", "blinkRight", "lookUp", "lookDown", "lookLeft",
                                     "lookRight", "aa",        "ih",         "ou",     "ee",       "oh"};
  for (std::size_t i = 0; i < std::size(presets); ++i) {
    if (name == presets[i])
      return i < 3 ? FaceExpression::blink : i < 7 ? FaceExpression::gaze : FaceExpression::mouth;
  }
  return FaceExpression::no_group;
}

void describe_expression(Fields& fields, FaceExpression& expression) {
  fields.map({"curves", "Morphs or other curves, each with what the whole expression adds to it."},
             expression.binds, [&](std::string_view curve, FaceExpression::Bind& bind) {
               bind = {curve, hash_text(curve)};
               fields.number(this_item, bind.weight, {-1e3F, 1e3F});
             });
  fields.flag({"binary", "It is 1 above a half, and otherwise 0."}, expression.is_binary);
  expression.group = group_of_preset(expression.name);
  fields.choice({"group", "Which overrides suppress it. VRM's preset names have their own."},
                expression.group, {"blink", "gaze", "mouth", "none"});
  constexpr const char* keys[] = {"override_blink", "override_gaze", "override_mouth"};
  for (std::size_t group = 0; group < std::size(keys); ++group) {
    fields.choice({keys[group], "While it shows, `block` stops that group and `blend` fades it."},
                  expression.overrides[group], {"none", "block", "blend"});
  }
  // VRM ignores an override of an expression's own group, with which it would suppress itself.
  if (expression.group != FaceExpression::no_group) expression.overrides[expression.group] = {};
}

}  // namespace

void describe_expressions(Fields& fields, std::span<FaceExpression>& expressions) noexcept {
  fields.map({"expressions", "Facial expressions: curves that drive others. A VRM's own need no entry."},
             expressions, [&](std::string_view name, FaceExpression& expression) {
               expression.name = name;
               describe_expression(fields, expression);
             });
}

}  // namespace lissom
