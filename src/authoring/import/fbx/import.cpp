#include "authoring/import/fbx/import.hpp"

#include <algorithm>

#include "authoring/import/space.hpp"
#include "base/try.hpp"

namespace lissom {
namespace fbx {
namespace {

bool is_joint(const Object& object) {
  return std::ranges::any_of(object.destinations,
                             [](const Link& link) { return link.object->is("Deformer", "Cluster"); });
}

const Object* parent_of(const Object& object) {
  const auto found = std::ranges::find_if(object.destinations, [](const Link& link) {
    return link.object->is("Model") && link.property.empty();
  });
  return found == object.destinations.end() ? nullptr : found->object;
}

/// Every Model becomes a bone, in the file's order as far as parents may come first.
Status read_bones(Import& job) {
  Document& document = job.scene.document;
  std::vector<Object*> models;
  std::vector<std::string> names;
  std::vector<bool> joints;
  std::map<const Object*, std::size_t> file_order;
  for (Object& object : job.scene.objects) {
    if (!object.is("Model")) continue;
    if (models.size() == max_bones)
      return document.placed(object.record.place,
                             Error(ErrorCode::over_limit, "more than the limit of ", max_bones, " bones"));
    file_order[&object] = models.size();
    models.push_back(&object);
    names.push_back(object.name);
    joints.push_back(is_joint(object));
  }
  make_names_unique(names, joints);
  std::vector<const Object*> path;
  for (const Object* start : models) {
    for (const Object* object = start; object && !object->bone; object = parent_of(*object)) {
      if (path.size() == models.size())
        return document.fault(object->record.place, "node ", Quoted{object->name}, " is its own ancestor");
      path.push_back(object);
    }
    for (; !path.empty(); path.pop_back()) {
      const std::size_t index = file_order[path.back()];
      models[index]->bone = BoneIndex(job.nodes.size());
      Node& node = job.nodes.emplace_back(*models[index]);
      if (const Object* parent = parent_of(*node.object)) node.parent = parent->bone;
      job.model.bones.push_back({names[index], node.parent});
    }
  }
  std::vector<Transform> locals;
  locals.reserve(job.nodes.size());
  for (const Node& node : job.nodes) locals.push_back(node.local(node.rest));
  Inheritance inheritance(job.nodes);
  inheritance.apply(locals);
  job.sheared = inheritance.sheared();
  for (std::size_t i = 0; i < locals.size(); ++i) job.model.bones[i].rest = locals[i];
  return {};
}

/// Zeros if the file does not state it.
Vec3 stated_axis(const Properties& settings, const std::string& name) {
  const std::int64_t axis = settings.integer(name, name == "UpAxis" ? 1 : -1);
  if (axis < 0 || axis > 2) return {};
  return column(Matrix{}, static_cast<int>(axis)) * (settings.integer(name + "Sign", 1) < 0 ? -1.0F : 1.0F);
}

void settle_space(Import& job) {
  const Properties& settings = job.scene.settings;
  const ImportOptions& options = job.source.options;
  const double centimetres = settings.number("UnitScaleFactor", 1);
  const double unit = centimetres > 0 && std::isfinite(centimetres) ? centimetres / 100 : 0.01;
  const Vec3 stated_up = stated_axis(settings, "UpAxis");
  Vec3 up = options.up == UpAxis::z ? Vec3{0, 0, 1} : Vec3{0, 1, 0};
  if (options.up == UpAxis::guess && stated_up != Vec3{}) up = stated_up;
  // A file that is wrong about its up axis, or names one axis twice, is not believed about the others.
  Vec3 front = up == stated_up ? stated_axis(settings, "FrontAxis") : Vec3{};
  if (dot(front, up) != 0) front = {};
  if (dot(cross(up, front), stated_axis(settings, "CoordAxis")) < 0) {
    mirror_x(job.model);
    up.x = -up.x;
    front.x = -front.x;
  }
  convert_space(job.model, options.unit > 0 ? options.unit : unit, up, front);
}

/// Exporters usually bake these into the takes, but they would move bones that no take has.
void note_constraints(Import& job) {
  for (const Object& object : job.scene.objects) {
    if (!object.is("Constraint")) continue;
    job.model.notes.push_back("constraints such as \"" + object.name +
                              "\" are not read; bake them into the takes, or use a \"constraints\" node");
    return;
  }
}

}  // namespace
}  // namespace fbx

Result<Model> import_fbx(const ImportSource& source) {
  fbx::Document document(source.path, as_text(source.bytes));
  LISSOM_TRY(document.parse());
  fbx::Scene scene{document};
  LISSOM_TRY(scene.read());
  fbx::Import job{source, scene};
  LISSOM_TRY(fbx::read_bones(job));
  source.report(0.1);
  LISSOM_TRY(read_meshes(job));
  LISSOM_TRY(read_takes(job));
  if (job.sheared) {
    job.model.notes.push_back("bone \"" + job.model.bones[job.sheared.value].name +
                              "\" does not inherit its parent's uneven scale, which takes a shear; its "
                              "position is exact, and its shape the nearest that a bone can have");
  }
  if (job.dual_quaternion_mesh) {
    job.model.notes.push_back("mesh \"" + job.model.bones[job.dual_quaternion_mesh.value].name +
                              "\" is skinned with dual quaternions, but is read with linear blend skinning; "
                              "its bones are exact, and its twisted joints look thinner");
  }
  fbx::note_constraints(job);
  fbx::settle_space(job);
  return std::move(job.model);
}

bool looks_like_fbx_text(std::string_view start) {
  if (start.starts_with('{')) return false;
  return start.starts_with("; fbx") || start.find("fbxheaderextension") != std::string_view::npos ||
         (start.starts_with(';') && start.find("objects:") != std::string_view::npos);
}

}  // namespace lissom
