#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "authoring/import/fbx/import.hpp"
#include "authoring/import/fbx/triangulate.hpp"
#include "authoring/import/influences.hpp"
#include "base/try.hpp"

namespace lissom::fbx {
namespace {

/// Broken numbers in a mesh are common, and no reason to refuse the animation.
float finite(double number) { return std::fabs(number) < 1e30 ? static_cast<float>(number) : 0; }
Vec3 vector_at(const double* numbers) { return {finite(numbers[0]), finite(numbers[1]), finite(numbers[2])}; }

struct Corner {
  std::size_t point, corner, polygon;
};

/// Normals, UVs or material numbers, which a file may give by point, by corner, by polygon or once.
struct Attribute {
  std::vector<double> values;
  std::vector<std::int64_t> indices;
  std::size_t Corner::* by = nullptr;

  static Result<Attribute> read(Document& document, const Record& layer, std::string_view values_name,
                                std::string_view indices_name) {
    const std::string_view mapping = layer.child("MappingInformationType")[0].bytes;
    const bool direct = layer.child("ReferenceInformationType")[0].bytes == "Direct";
    LISSOM_LET(numbers, document.array<double>(layer.child(values_name)));
    LISSOM_LET(numbering, document.array<std::int64_t>(layer.child(direct ? "" : indices_name)));
    Attribute attribute{std::move(numbers), std::move(numbering)};
    if (mapping == "ByPolygonVertex") attribute.by = &Corner::corner;
    if (mapping == "ByPolygon") attribute.by = &Corner::polygon;
    if (mapping.starts_with("ByVert") || mapping == "ByControlPoint") attribute.by = &Corner::point;
    return attribute;
  }

  /// Zeros where the file has nothing.
  Triple at(const Corner& corner, std::size_t width) const {
    std::uint64_t index = by ? corner.*by : 0;
    if (!indices.empty())
      index = index < indices.size() ? static_cast<std::uint64_t>(indices[index]) : UINT64_MAX;
    Triple value{};
    if (index < values.size() / width) std::copy_n(&values[index * width], width, value.begin());
    return value;
  }
};

/// The triangles of one material, and the control point behind each of its vertices.
struct Part {
  Mesh mesh;
  std::vector<std::size_t> points;
  std::map<std::tuple<std::size_t, std::array<float, 5>>, std::uint32_t> known;
};

class MeshReader {
 public:
  MeshReader(Import& job, const Object& node, const Object& geometry)
      : job_(job),
        document_(job.scene.document),
        node_(node),
        geometry_(geometry),
        name_(job.model.bones[node.bone.value].name) {
    // The geometric transform moves the mesh but not the node's children, so it goes into the vertices.
    const Properties& properties = node.properties;
    placement_ = to_matrix({to_vector(properties.triple("GeometricTranslation", 0)),
                            from_euler(properties.triple("GeometricRotation", 0)),
                            to_vector(properties.triple("GeometricScaling", 1))});
  }

  /// By the node's own numbering of its materials.
  Result<std::map<std::int64_t, Part>> read() {
    LISSOM_TRY(take(geometry_.sources.size() + geometry_.record.children.size(), 64));
    LISSOM_LET(numbers, document_.array<double>(geometry_.record.child("Vertices")));
    for (std::size_t i = 0; i + 2 < numbers.size(); i += 3)
      points_.push_back(transform_point(placement_, vector_at(&numbers[i])));
    LISSOM_TRY(read_polygons());
    if (const Object* skin = geometry_.first("Deformer", "Skin")) LISSOM_TRY(read_skin(*skin));
    for (const Object* deformer : geometry_.all("Deformer", "BlendShape")) {
      LISSOM_TRY(take(deformer->sources.size(), 64));
      for (const Object* channel : deformer->all("Deformer", "BlendShapeChannel"))
        LISSOM_TRY(read_channel(*deformer, *channel));
    }
    // Before 7.2 the shapes are inside the mesh, each driven by the mesh's property of the same name.
    for (const Record& record : geometry_.record.children) {
      if (record.name != "Shape") continue;
      const std::string_view property = record[0].bytes;
      const Shape shape{curve_name(job_.scene.text(record[0])), {&geometry_, property}, 0, 100, NAN, true};
      LISSOM_TRY(add_morph(record, shape, geometry_.properties.number(property, 0), {}));
    }
    return std::move(parts_);
  }

 private:
  Status take(std::uint64_t count, std::uint64_t each) {
    return document_.placed(geometry_.record.place, document_.budget().take_bytes(count, each, "a mesh"));
  }

  std::uint32_t vertex(Part& part, const Corner& corner, const Attribute& normals,
                       const Attribute& uvs) const {
    const Vec3 stated = vector_at(normals.at(corner, 3).data()), uv = vector_at(uvs.at(corner, 2).data());
    const auto [found, added] =
        part.known.try_emplace({corner.point, {stated.x, stated.y, stated.z, uv.x, uv.y}},
                               static_cast<std::uint32_t>(part.points.size()));
    if (!added) return found->second;
    part.points.push_back(corner.point);
    part.mesh.positions.push_back(points_[corner.point]);
    if (!uvs.values.empty()) part.mesh.uvs.push_back({uv.x, 1 - uv.y});
    if (normals.values.empty()) return found->second;
    const Matrix back = inverse(placement_);
    part.mesh.normals.push_back(normalized(
        Vec3{dot(column(back, 0), stated), dot(column(back, 1), stated), dot(column(back, 2), stated)}));
    return found->second;
  }

  Status read_polygons() {
    const Record& record = geometry_.record;
    const auto layer = [&](std::string_view name) -> const Record& {
      return record.child(job_.source.options.meshes ? name : "");
    };
    LISSOM_LET(indices, document_.array<std::int64_t>(record.child("PolygonVertexIndex")));
    LISSOM_TRY(take(indices.size(), 64));
    LISSOM_LET(normals, Attribute::read(document_, layer("LayerElementNormal"), "Normals", "NormalsIndex"));
    LISSOM_LET(uvs, Attribute::read(document_, layer("LayerElementUV"), "UV", "UVIndex"));
    LISSOM_LET(materials, Attribute::read(document_, layer("LayerElementMaterial"), "Materials", ""));
    const auto slots = std::ssize(node_.all("Material"));
    const bool mirrored = determinant(placement_) < 0;
    std::vector<Corner> corners;
    std::vector<Vec3> outline;
    for (std::size_t i = 0, polygon = 0; i < indices.size(); ++i) {
      // A polygon's last index has its bits flipped.
      const std::int64_t point = indices[i] < 0 ? ~indices[i] : indices[i];
      if (point >= std::ssize(points_)) {
        return document_.fault(record.place, "mesh ", Quoted{name_}, ": index ", point,
                               " is out of range; there are ", points_.size(), " vertices");
      }
      corners.push_back({static_cast<std::size_t>(point), i, polygon});
      outline.push_back(points_[corners.back().point]);
      if (indices[i] >= 0 && i + 1 < indices.size()) continue;
      std::vector<std::uint32_t> triangles = triangulate(outline);
      if (mirrored) std::ranges::reverse(triangles);
      const std::int64_t slot = to_integer(materials.at(corners[0], 1)[0]);
      for (const std::uint32_t corner : triangles) {
        Part& part = parts_[slot >= 0 && slot < slots ? slot : 0];
        part.mesh.indices.push_back(vertex(part, corners[corner], normals, uvs));
      }
      corners.clear();
      outline.clear();
      ++polygon;
    }
    for (auto& [slot, part] : parts_) {
      part.known = {};
      part.mesh.name = name_;
      part.mesh.bone = node_.bone;
    }
    return {};
  }

  Result<bool> uses_dual_quaternions(const Record& skin) {
    const std::string_view type = skin.child("SkinningType")[0].bytes;
    if (type != "Blend") return type == "DualQuaternion";
    LISSOM_LET(shares, document_.array<double>(skin.child("BlendWeights")));
    return std::ranges::any_of(shares, [](double share) { return share > 0; });
  }

  Status read_skin(const Object& deformer) {
    LISSOM_TRY(take(points_.size() + deformer.sources.size(), 64));
    ModelSkin skin{name_};
    std::vector<Influences> influences(points_.size());
    for (const Object* cluster : deformer.all("Deformer", "Cluster")) {
      const Object* joint = cluster->first("Model");
      // As stored, Transform takes the mesh's node to the joint.
      LISSOM_LET(bind, document_.array<double>(cluster->record.child("Transform")));
      if (!joint || bind.size() < 16) continue;
      if (skin.joints.size() == max_bones)
        return document_.placed(
            deformer.record.place,
            Error(ErrorCode::over_limit, "a skin has more than the limit of ", max_bones, " joints"));
      LISSOM_LET(points, document_.array<std::int64_t>(cluster->record.child("Indexes")));
      LISSOM_LET(weights, document_.array<double>(cluster->record.child("Weights")));
      for (std::size_t i = 0; i < std::min(points.size(), weights.size()); ++i) {
        if (points[i] >= 0 && points[i] < std::ssize(influences))
          influences[points[i]].add(JointIndex(skin.joints.size()), finite(weights[i]));
      }
      float matrix[16];
      std::transform(bind.begin(), bind.begin() + 16, matrix, finite);
      skin.joints.push_back(joint->bone);
      skin.inverse_binds.push_back(from_column_major(matrix));
    }
    if (skin.joints.empty()) return {};
    LISSOM_LET(is_dual, uses_dual_quaternions(deformer.record));
    if (is_dual) job_.dual_quaternion_mesh = node_.bone;
    // Points without a weight ride on the mesh's own node, as one more joint.
    const JointIndex own(skin.joints.size());
    for (auto& [slot, part] : parts_) {
      part.mesh.skin = static_cast<int>(job_.model.skins.size());
      std::vector<Influences> vertices;
      vertices.reserve(part.points.size());
      for (const std::size_t point : part.points) {
        Influences& vertex = vertices.emplace_back(influences[point]);
        if (vertex.weights[0] == 0) {
          vertex.add(own, 1);
          skin.joints.resize(own.value + 1, node_.bone);
          skin.inverse_binds.resize(own.value + 1);
        }
      }
      set_influences(part.mesh, vertices);
    }
    job_.model.skins.push_back(std::move(skin));
    return {};
  }

  std::string curve_name(std::string channel) {
    if (channel.empty()) channel = std::to_string(channel_names_.size());
    while (!channel_names_.insert(channel).second) channel += '#' + std::to_string(channel_names_.size());
    return name_ + '/' + channel;
  }

  /// `mask` is a percentage for each of the shape's points, or is passed over.
  Status add_morph(const Record& record, const Shape& shape, double percent, std::span<const double> mask) {
    if (job_.shapes.size() == max_file_curves) {
      return document_.placed(
          record.place, Error(ErrorCode::over_limit, "more than the limit of ", max_file_curves, " curves"));
    }
    job_.shapes.push_back(shape);
    LISSOM_LET(points, document_.array<std::int64_t>(record.child("Indexes")));
    LISSOM_LET(numbers, document_.array<double>(record.child("Vertices")));
    LISSOM_TRY(take(points_.size(), 1));
    std::vector<Vec3> offsets(points_.size());
    for (std::size_t i = 0; i < std::min(points.size(), numbers.size() / 3); ++i) {
      const float share = mask.size() == points.size() ? finite(mask[i] / 100) : 1;
      if (points[i] >= 0 && points[i] < std::ssize(offsets))
        offsets[points[i]] = transform_vector(placement_, vector_at(&numbers[3 * i])) * share;
    }
    for (auto& [slot, part] : parts_) {
      LISSOM_TRY(take(part.points.size() + 8 + shape.curve.size() / 8, sizeof(Vec3)));
      MorphTarget& morph =
          part.mesh.morphs.emplace_back(MorphTarget{shape.curve, shape.weight(finite(percent))});
      morph.offsets.reserve(part.points.size());
      for (const std::size_t point : part.points) morph.offsets.push_back(offsets[point]);
    }
    return {};
  }

  Status read_channel(const Object& deformer, const Object& channel) {
    const bool prefixed = channel.name.starts_with(deformer.name + ".");
    const std::string name = curve_name(channel.name.substr(prefixed ? deformer.name.size() + 1 : 0));
    LISSOM_LET(stated, document_.array<double>(channel.record.child("FullWeights")));
    const std::vector<const Object*> targets = channel.all("Geometry", "Shape");
    // Blender writes a shape key's vertex group where the others say at what percentage each shape is whole.
    const bool is_mask = targets.size() == 1 && stated.size() > 1;
    // The stops along the channel: each shape, and the mesh as it is at 0.
    std::map<double, const Object*> stops{{0, nullptr}};
    for (std::size_t i = 0; i < targets.size(); ++i) {
      stops.emplace(stated.size() == targets.size() && finite(stated[i]) != 0
                        ? stated[i]
                        : 100.0 * (i + 1) / targets.size(),
                    targets[i]);
    }
    const double percent =
        channel.properties.number("DeformPercent", channel.record.child("DeformPercent")[0].number);
    for (auto stop = stops.begin(); stop != stops.end(); ++stop) {
      if (!stop->second) continue;
      const auto next = std::next(stop);
      const bool first = stop == stops.begin(), last = next == stops.end();
      const Shape shape{last || stops.size() == 2 ? name : fmt::format("{}@{:g}", name, stop->first),
                        {&channel, "DeformPercent"},
                        first ? NAN : std::prev(stop)->first,
                        stop->first,
                        last ? NAN : next->first,
                        !first && std::prev(stop) == stops.begin(),
                        !last && std::next(next) == stops.end()};
      LISSOM_TRY(add_morph(stop->second->record, shape, percent,
                           std::span(stated).first(is_mask ? stated.size() : 0)));
    }
    return {};
  }

  Import& job_;
  Document& document_;
  const Object &node_, &geometry_;
  const std::string& name_;
  Matrix placement_;
  std::vector<Vec3> points_;
  std::map<std::int64_t, Part> parts_;
  std::set<std::string> channel_names_;
};

}  // namespace

float Shape::weight(double percent) const {
  const bool from_below = std::isnan(above) || (percent < full && !std::isnan(below));
  const double neighbour = from_below ? below : above, share = (percent - neighbour) / (full - neighbour);
  return share > 0 || (from_below ? ends_below : ends_above) ? static_cast<float>(share) : 0;
}

Status read_meshes(Import& job) {
  std::map<const Object*, int> material_numbers;
  list_images(job);
  for (const Node& node : job.nodes) {
    const Object* geometry = node.object->first("Geometry", "Mesh");
    if (!geometry) continue;
    LISSOM_LET(parts, MeshReader(job, *node.object, *geometry).read());
    const std::vector<const Object*> materials = node.object->all("Material");
    for (auto& [slot, part] : parts) {
      if (job.source.options.meshes && !materials.empty()) {
        const Object* object = materials[static_cast<std::size_t>(slot)];
        const auto [number, added] =
            material_numbers.emplace(object, static_cast<int>(job.model.materials.size()));
        if (added) {
          LISSOM_LET(material, read_material(job, *object));
          job.model.materials.push_back(std::move(material));
        }
        part.mesh.material = number->second;
      }
      job.model.meshes.push_back(std::move(part.mesh));
    }
  }
  return {};
}

}  // namespace lissom::fbx
