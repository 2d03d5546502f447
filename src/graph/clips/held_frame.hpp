#pragma once
#include "lissom/node.hpp"

namespace lissom {

/// A frame of a clip, or with no clip the rest pose.
struct HeldFrame {
  /// The key `base`: "rest", or a clip and a time. False if it is not there.
  bool describe_as_base(Fields& fields, std::string_view doc) {
    const Field field{"base", doc};
    const bool of_clip = fields.is(field, Shape::object);
    int rest = -1;
    if (!of_clip || !fields.reading()) fields.choice(field, rest, {"rest"});
    if (!of_clip) return rest == 0;
    return fields.object(field, [&] {
      fields.clip(required("clip", "The clip that has the frame."), clip);
      describe_time(fields);
    });
  }
  void describe_time(Fields& fields) {
    fields.number({"time", "Seconds into the clip."}, time, not_negative);
  }

  /// A pose that lasts as long as the graph; of no bones if memory is refused.
  PoseView sample(NodeBuilder& builder) const {
    const ConstPoseView rest = rest_pose(builder.skeleton());
    const auto groups = builder.array<BoneGroup>(group_count(rest.size()));
    if (groups.empty()) return {};
    for (std::size_t i = 0; i < groups.size(); ++i) groups[i] = rest.groups()[i];
    const PoseView pose(groups.data(), rest.size());
    if (clip != nullptr) clip_of(clip).sample(time, pose);
    return pose;
  }

  ClipRef clip = nullptr;
  float time = 0;
};

}  // namespace lissom
