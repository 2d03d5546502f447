#pragma once
// Prints a level and a character's frames as lines of JSON, which the scripts in tools/ draw.
#include <cstdio>
#include <string>

#include "lissom/character.hpp"

inline void print_matrix(const lissom::Matrix& matrix) {
  float numbers[16];
  to_column_major(matrix, numbers);
  for (int i = 0; i < 16; ++i) std::printf("%c%.5f", i == 0 ? '[' : ',', numbers[i]);
  std::printf("]");
}

inline void print_level(std::span<const lissom::Bounds> boxes, lissom::Vec3 target = {}) {
  std::printf(R"({"target":[%g,%g,%g],"boxes":[)", target.x, target.y, target.z);
  for (const lissom::Bounds& box : boxes) {
    std::printf("%s[[%g,%g,%g],[%g,%g,%g]]", &box == boxes.data() ? "" : ",", box.min.x, box.min.y, box.min.z,
                box.max.x, box.max.y, box.max.z);
  }
  std::printf("]}\n");
}

inline void print_frame(const lissom::Character& character, std::string_view part, double time) {
  const auto [x, y, z] = character.transform().position;
  const lissom::Vec3 position{static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)};
  std::printf(R"({"time":%.4f,"part":"%s","transform":)", time, std::string(part).c_str());
  print_matrix(lissom::to_matrix({position, character.transform().rotation}));
  const std::span<const lissom::Bone> bones = character.graph().skeleton().bones();
  for (std::size_t i = 0; i < bones.size(); ++i) {
    std::printf(R"(%s"%s":)", i == 0 ? R"(,"bones":{)" : ",", std::string(bones[i].name).c_str());
    print_matrix(character.model_pose()[i]);
  }
  std::printf("}}\n");
}
