#include "authoring/face/blink.hpp"

#include <algorithm>

#include "authoring/io/text.hpp"

namespace lissom::face {
namespace {

/// The letters of a morph target's own name, in lower case: "Face/blendShape1.Blink_L" gives "blinkl".
std::string letters_of(std::string_view curve) {
  std::string name = lower_case(curve.substr(curve.rfind('/') + 1));
  if (name.starts_with("blendshape")) name.erase(0, name.find('.') + 1);
  std::erase_if(name, [](char letter) { return letter < 'a' || letter > 'z'; });
  return name;
}

}  // namespace

std::vector<std::string> find_blink_curves(const Model& model) {
  std::vector<std::string> expressions, morphs;
  for (const ModelExpression& expression : model.expressions) {
    if (!expression.binds.empty()) expressions.push_back(expression.name);
  }
  for (const ModelCurve& curve : model.curves) morphs.push_back(curve.name);
  // Each row is one way to shut both eyes. Two ways at once would shut them twice.
  constexpr std::array<std::string_view, 2> ways[] = {{"blink"},
                                                      {"eyeblink", "eyesblink"},
                                                      {"blinkleft", "blinkright"},
                                                      {"eyeblinkleft", "eyeblinkright"},
                                                      {"blinkl", "blinkr"},
                                                      {"eyeblinkl", "eyeblinkr"},
                                                      {"eyesclosed", "eyeclose"},
                                                      {"fcleyeclose"}};
  for (const std::vector<std::string>* names : {&expressions, &morphs}) {
    for (const auto& way : ways) {
      std::vector<std::string> found;
      std::ranges::copy_if(*names, std::back_inserter(found), [&](const std::string& name) {
        const std::string letters = letters_of(name);
        return !letters.empty() && std::ranges::count(way, letters) > 0;
      });
      if (!found.empty()) return found;
    }
  }
  return {};
}

}  // namespace lissom::face
