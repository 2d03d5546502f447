#include "graph/nodes/views.hpp"
#include "lissom/node.hpp"

namespace lissom {
namespace {

struct LayeredBlend {
  static constexpr std::string_view name = "layered_blend";
  static constexpr std::string_view doc =
      "Lays poses over parts of a base pose. Each bone takes the last layer that names it.";
  struct Filter {
    CompactIndex bone;
    int depth = 0;
  };
  struct BoneWeight {
    CompactIndex bone;
    float weight = 0;
  };
  struct Layer {
    NodeRef pose;
    Expression weight = 1;
    const BoneMask* mask = nullptr;
    float motion_bone_weight = 0;
    std::span<Filter> filters;
    std::span<BoneWeight> listed;
  };
  struct Settings {
    NodeRef base;
    Layering layering;
    std::span<Layer> layers;
  };
  using State = NoState;

  static void describe(Fields& fields, Settings& settings) {
    fields.node(required("base", "The pose underneath."), settings.base);
    fields.list(required("layers", "In order."), settings.layers,
                [&](Layer& layer) { describe_layer(fields, layer); });
    fields.flag({"mesh_space_rotation",
                 "Blends rotations in model space, so a layer keeps its aim however the base turns."},
                settings.layering.model_rotation);
    fields.flag({"mesh_space_scale", "Blends scale in model space."}, settings.layering.model_scale);
    fields.choice({"curves", "How the layers' curves meet the base's."}, settings.layering.curves,
                  {"override", "keep_base", "base_only", "weighted", "normalized", "max", "min"});
  }

  static void describe_layer(Fields& fields, Layer& layer) {
    fields.node(required("pose", "A node."), layer.pose);
    fields.expression({"weight", "Clamped to 0..1."}, layer.weight);
    const bool filtered =
        fields.list({"filters", "The branches that it covers."}, layer.filters, [&](Filter& filter) {
          bool optional = false;
          fields.flag({"optional", "Passes over the filter if the skeleton lacks the bone."}, optional);
          fields.bone(required("bone", "The top of the branch."), filter.bone, optional);
          fields.integer({"depth", "Eases in over this many generations; below 0 cuts the branch out again."},
                         filter.depth);
        });
    const bool listed = fields.map({"mask", "Weights bone by bone, instead of filters."}, layer.listed,
                                   [&](std::string_view bone, BoneWeight& entry) {
                                     entry.bone = fields.bone_named(bone);
                                     fields.number(this_item, entry.weight, zero_to_one);
                                   });
    if (filtered && listed)
      fields.error("mask", Error(ErrorCode::bad_input, R"(a layer has "filters" or a "mask", not both)"));
    if (!filtered && !listed)
      fields.error("", Error(ErrorCode::bad_input, R"(a layer needs "filters" or a "mask")"));
  }

  /// A bone's one weight and its one source, as the layers are taken in order.
  struct Claim {
    float weight = 0;
    std::size_t layer = 0;
    int generation = 0;
  };

  static void apply_filter(const Skeleton& skeleton, const Filter& filter, std::size_t layer,
                           std::span<Claim> claims) {
    for (std::size_t i = 0; i < claims.size(); ++i) {
      const CompactIndex parent = skeleton.parent(CompactIndex(i));
      const int above = parent ? claims[parent.value].generation : 0;
      Claim& claim = claims[i];
      claim.generation = i == filter.bone.value ? 1 : above > 0 ? above + 1 : 0;
      if (claim.generation == 0) continue;
      const float step =
          static_cast<float>(claim.generation) / static_cast<float>(filter.depth == 0 ? 1 : filter.depth);
      claim.weight = math::saturate(claim.weight + step);
      claim.layer = layer;
    }
  }

  static void prepare(Settings& settings, NodeBuilder& builder) {
    builder.allow_replay();
    const auto claims = builder.array<Claim>(builder.skeleton().bone_count());
    const auto weights = builder.array<float>(claims.size());
    if (weights.empty()) return;
    for (std::size_t index = 0; index < settings.layers.size(); ++index) {
      for (const Filter& filter : settings.layers[index].filters)
        apply_filter(builder.skeleton(), filter, index, claims);
      for (const BoneWeight& entry : settings.layers[index].listed) {
        if (entry.weight > 0) claims[entry.bone.value] = {entry.weight, index};
      }
    }
    for (std::size_t index = 0; index < settings.layers.size(); ++index) {
      for (std::size_t i = 0; i < claims.size(); ++i)
        weights[i] = claims[i].layer == index ? claims[i].weight : 0;
      settings.layers[index].mask = builder.mask(weights);
      settings.layers[index].motion_bone_weight = weights[builder.motion_bone().value];
    }
    builder.reserve_state(settings.layers.size() * sizeof(float));
  }

  static void weigh(const Settings& settings, State& /*state*/, WeightPass& pass) {
    const std::span<float> weights = pass.extra_state<float>();
    float base_motion = 1;
    for (std::size_t i = 0; i < settings.layers.size(); ++i) {
      const Layer& layer = settings.layers[i];
      weights[i] = pass.get_weight(layer.weight);
      pass.give(layer.pose, weights[i], weights[i] * layer.motion_bone_weight);
      base_motion -= weights[i] * layer.motion_bone_weight;
    }
    pass.give(settings.base, 1, base_motion);
  }

  static PoseId emit(const Settings& settings, const State& /*state*/, TaskPass& pass) {
    const std::span<const float> weights = pass.extra_state<float>();
    const PoseId base = pass.pose_of(settings.base);
    const std::span<WeightedPose> layers = pass.gather(settings.layers.size());
    std::size_t count = 0;
    for (std::size_t i = 0; i < layers.size(); ++i) {
      if (weights[i] > 0)
        layers[count++] = {pass.pose_of(settings.layers[i].pose), weights[i], settings.layers[i].mask};
    }
    return pass.layer(base, layers.first(count), settings.layering);
  }

  static bool is_valid(const Settings& /*settings*/, const State& /*state*/, const NodePass& pass) {
    bool valid = true;
    for (const float weight : pass.extra_state<float>()) valid = valid && weight <= 1;
    return valid;
  }
};

}  // namespace

extern const NodeType layered_blend_node = node_type<LayeredBlend>();

const BoneMask* layered_blend_mask(const void* settings, std::size_t layer) noexcept {
  const auto layers = static_cast<const LayeredBlend::Settings*>(settings)->layers;
  return layer < layers.size() ? layers[layer].mask : nullptr;
}

}  // namespace lissom
