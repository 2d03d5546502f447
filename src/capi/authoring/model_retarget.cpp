#include "base/float_mode.hpp"
#include "capi/authoring/model_object.hpp"
#include "lissom/retarget.hpp"

namespace lissom::capi {
namespace {

static_assert(static_cast<int>(TranslationMode::orient_and_scale) == LISSOM_TRANSLATION_ORIENT_AND_SCALE);
static_assert(static_cast<int>(RetargetMethod::by_pose) == LISSOM_RETARGET_BY_POSE);

Result<RetargetOptions> retarget_options_of(const lissom_context* context,
                                            const lissom_retarget_options& host) {
  RetargetOptions options{.reference_time = host.reference_time, .contacts = host.contacts};
  LISSOM_LET(map, span_of(host.map, host.map_count, "pairs of bones"));
  for (const auto& [target, source] : map) options.map.emplace(text_of(target), text_of(source));
  LISSOM_LET(curves, span_of(host.curves, host.curve_count, "pairs of curves"));
  for (const auto& [target, source] : curves) options.curves.emplace(text_of(target), text_of(source));
  LISSOM_LET(rules, span_of(host.translation, host.translation_count, "translation rules"));
  for (const lissom_translation_rule& rule : rules) {
    LISSOM_LET(mode, enum_of(rule.mode, TranslationMode::orient_and_scale, "lissom_translation_mode"));
    options.translation.emplace(text_of(rule.bone), mode);
  }
  LISSOM_LET(offsets, span_of(host.offsets, host.offset_count, "offsets"));
  for (const lissom_bone_offset& offset : offsets) {
    const Quat turn = Converter::from_host(context->convention).rotation(std::bit_cast<Quat>(offset.turn));
    if (!is_finite(turn))
      return Error(ErrorCode::bad_argument, "the offset of ", Quoted{text_of(offset.bone)}, " is not finite");
    options.offsets.emplace(text_of(offset.bone), normalized(turn));
  }
  if (host.rig.id != 0) {
    LISSOM_LET(source, find(context, host.rig));
    options.source = &source->model();
  }
  if (host.reference.id != 0) {
    LISSOM_LET(owner, find(context, host.reference));
    LISSOM_LET(reference, owner->clip(host.reference_clip));
    options.reference = reference;
  }
  return options;
}

struct RetargetView {
  Retargeted result;
  std::vector<lissom_name_pair> pairs;
  std::vector<const char*> warnings;
};

}  // namespace
}  // namespace lissom::capi

using namespace lissom;
using namespace lissom::capi;

lissom_status lissom_model_retarget(lissom_context* context, lissom_model model, lissom_model source,
                                    const lissom_retarget_options* options, lissom_retarget_info* out) {
  return with_model(context, model, {out}, [&](ModelObject& self) -> Status {
    const StandardFloatMode mode;
    LISSOM_LET(from, find(context, source));
    LISSOM_LET(host, options_of(options));
    LISSOM_LET(how, retarget_options_of(context, host));
    LISSOM_LET(made, retarget(from->model(), self.model(), how));
    for (RawClip& clip : made.clips) clip.name.insert(0, text_of(host.prefix));

    auto& [result, pairs, warnings] = self.new_view<RetargetView>();
    result = std::move(made);
    for (const BonePair& pair : result.pairs) pairs.push_back({pair.target.c_str(), pair.source.c_str()});
    for (const std::string& warning : result.warnings) warnings.push_back(warning.c_str());
    const lissom_retarget_info info{.method = static_cast<lissom_retarget_method>(result.method),
                                    .first_clip = count_of(self.model().clips.size()),
                                    .clip_count = count_of(result.clips.size()),
                                    .pairs = pairs.data(),
                                    .pair_count = pairs.size(),
                                    .warnings = warnings.data(),
                                    .warning_count = warnings.size()};
    LISSOM_TRY(self.add_clips(std::move(result.clips)));
    *out = info;
    return {};
  });
}
