#pragma once
// The object behind a lissom_model, and what the calls on it share.
#include "capi/authoring/loading.hpp"
#include "lissom/c/model.h"
#include "lissom/convention.hpp"

namespace lissom::capi {

class ModelObject {
 public:
  static Result<ModelObject> create(Model model, const Allocator& allocator);

  const Model& model() const { return *model_; }
  /// Keeps the model alive and unchanged, through a call whose callbacks might destroy or change it.
  std::shared_ptr<const Model> hold() const { return model_; }
  Model& edit();
  /// Numbers the bones as the host does.
  const Skeleton& skeleton() const { return skeleton_; }
  /// The host's number for one of the model's bones.
  BoneIndex host_bone(BoneIndex bone) const;

  Result<const RawClip*> clip(std::uint32_t index) const;
  /// Fails, and adds none, if one is not valid or its name is taken.
  Status add_clips(std::vector<RawClip> clips);

  /// Makes what a call's result points into, in place of what the last call's did.
  template <class View>
  View& new_view() {
    auto view = std::make_shared<View>();
    view_ = view;
    return *view;
  }

 private:
  std::shared_ptr<Model> model_;
  Skeleton skeleton_;
  std::shared_ptr<void> view_;
};

template <>
struct Traits<lissom_model> : HandleOf<Kind::model, ModelObject> {};

/// As `with`, for work that may throw.
template <class Work>
lissom_status with_model(Call call, lissom_model model, RequiredPointers pointers, const Work& work) {
  return with(call, model, pointers, [&](ModelObject& self) {
    return guarded("the model", [&]() -> Status { return work(self); });
  });
}

/// One of the host's arrays. `items` names its contents in an error.
template <class Item>
Result<std::span<const Item>> span_of(const Item* first, std::size_t count, std::string_view items) {
  LISSOM_TRY(check_capacity(static_cast<const void*>(first), count, count, items));
  return std::span(first, count);
}

}  // namespace lissom::capi
