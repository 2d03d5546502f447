#pragma once
// What the importers read from a file. Part of lissom::authoring.
#include "lissom/detail/push_macros.hpp"

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "lissom/raw_clip.hpp"
#include "lissom/skinning.hpp"

namespace lissom {

struct ModelBone {
  std::string name;  ///< Unique; see docs/importing.md for nodes that share a name or have none.
  BoneIndex parent;
  Transform rest;
  Bounds bounds;  ///< Around the vertices that the bone moves, morphs included, in its own space.
};

struct ModelSkin {
  std::string name;
  std::vector<BoneIndex> joints;
  std::vector<Matrix> inverse_binds;
};

struct MorphTarget {
  std::string curve;          ///< "NODE/TARGET".
  float weight = 0;           ///< Where no clip animates it.
  std::vector<Vec3> offsets;  ///< One for each vertex, or none if it moves none.
};

struct Material {
  std::string name;
  std::array<float, 4> color{1, 1, 1, 1};
  std::vector<std::byte> texture;  ///< The base colour as a PNG or JPEG file; may be empty.
};

/// Triangles of one material, either skinned or riding on one bone.
struct Mesh {
  std::string name;
  BoneIndex bone;
  int skin = -1;
  int material = -1;
  std::vector<Vec3> positions, normals;  ///< Normals and the arrays below may be empty.
  std::vector<std::array<float, 2>> uvs;
  /// Each vertex's four heaviest joints, as most shaders take them, with weights that add up to 1.
  std::vector<std::array<JointIndex, 4>> joints;
  std::vector<std::array<float, 4>> weights;
  std::vector<std::uint32_t> indices;
  std::vector<MorphTarget> morphs;
  /// Linear RGBA, which multiplies the material's. From glTF only.
  std::vector<std::array<float, 4>> colors;
  /// The eight heaviest, likewise. Empty unless some vertex has more than four.
  std::vector<std::array<JointIndex, 8>> wide_joints;
  std::vector<std::array<float, 8>> wide_weights;
};

/// Views of a skinned mesh's arrays for skin_vertices, with all the joints that it has for each vertex.
LISSOM_API BindVertices bind_vertices(const Mesh& mesh) noexcept;

/// Which bone plays a part of the body. Parts have VRM 1.0's names: "hips", "leftUpperArm".
struct HumanoidBone {
  std::string part;
  BoneIndex bone;
};

/// A morph target's weight, or any other number that the file's clips animate.
struct ModelCurve {
  std::string name;
  float rest = 0;
};

/// A shape that VRM spring bones collide with. Its points are in its bone's own space, and its radius is in
/// metres.
struct SpringCollider {
  enum class Shape : std::uint8_t { sphere, capsule, plane };
  Shape shape = Shape::sphere;
  BoneIndex bone;
  Vec3 offset;
  Vec3 tail;    ///< A capsule's other end.
  Vec3 normal;  ///< A plane's.
  float radius = 0;
  bool inside = false;
};

/// What VRMC_springBone_limit allows a bone. Angles are radians to either side.
struct SpringLimit {
  enum class Shape : std::uint8_t { none, cone, spherical };
  Shape shape = Shape::none;
  float angle = 0;  ///< A cone's, or the pitch about the limit's X.
  float yaw = 0;    ///< About its Z. A hinge has none.
  Quat rotation;    ///< Of the limit, from where its Y is along the bone.
};

/// A swinging bone, with VRM's settings. Its radius is in metres, whatever the bone's scale.
struct SpringJoint {
  BoneIndex bone;
  float radius = 0, stiffness = 1, drag = 0.5F;
  Vec3 gravity;  ///< Direction times power, in the model's axes.
  SpringLimit limit;
};

struct SpringChain {
  std::string name;
  /// From the top down. In VRM 1.0 the last one only marks where the chain ends.
  std::vector<SpringJoint> joints;
  bool branch = false;                   ///< VRM 0.x: one joint, which stands for its whole subtree.
  BoneIndex center;                      ///< If there is one, only movement relative to it swings the chain.
  std::vector<std::uint32_t> colliders;  ///< Into Model::colliders.
};

/// A facial expression, which a graph offers as a curve of this name. See docs/faces.md.
struct ModelExpression {
  enum class Override : std::uint8_t { none, block, blend };
  struct Bind {
    std::string curve;  ///< A morph target's, or a material's.
    float weight = 1;   ///< What the whole expression adds to it.
  };
  std::string name;  ///< Presets have VRM 1.0's names: "happy", "aa", "blinkLeft".
  std::vector<Bind> binds;
  bool binary = false;
  Override override_blink = Override::none, override_gaze = Override::none, override_mouth = Override::none;
};

/// How an avatar's eyes follow a target. Its head and eyes are those in Model::humanoid.
struct ModelGaze {
  bool by_expressions = false;
  Vec3 offset;  ///< Where the gaze starts, in the head's own space.
  /// Inner, outer, up and down: the degrees of gaze that take an eye to its limit on that side, and the
  /// limit, in degrees of its bone or as an expression's weight.
  std::array<std::array<float, 2>, 4> ranges{};
};

/// One of VRMC_node_constraint's. See docs/constraints.md.
struct ModelConstraint {
  enum class Kind : std::uint8_t { roll, aim, rotation };
  Kind kind = Kind::roll;
  BoneIndex bone, source;
  Vec3 axis;  ///< The bone's own, which rolls or aims.
  float weight = 1;
};

struct GltfFile;

/// In metres with Y up, whatever the file had. Parents come before their children.
struct Model {
  std::string format;  ///< "glTF", "VRM 0.x", "VRM 1.0", "VRM animation", "FBX" or "BVH".
  std::vector<ModelBone> bones;
  std::vector<ModelSkin> skins;
  std::vector<RawClip> clips;
  std::vector<ModelCurve> curves;
  std::vector<Mesh> meshes;
  std::vector<Material> materials;
  std::vector<HumanoidBone> humanoid;  ///< Only where the file states it.
  std::vector<SpringChain> springs;
  std::vector<SpringCollider> colliders;
  /// A glTF source as it was read, so that export_glb loses nothing of it. Only if meshes were asked for.
  std::shared_ptr<const GltfFile> gltf;
  std::vector<std::string> notes;  ///< What was guessed or passed over, for the user to read.
  /// The way that the rest pose faces, as Skeleton::forward. Importing sets it; zeros let make_skeleton find
  /// it.
  Vec3 forward;
  std::vector<ModelExpression> expressions;
  std::optional<ModelGaze> gaze;             ///< Only where the file states it.
  std::vector<ModelConstraint> constraints;  ///< Each after those that it depends on.
  /// What model_of was given. A graph of this model has that skeleton's order of bones, and its LODs.
  Skeleton skeleton;
};

/// A model with the skeleton's bones and skins, to add your own clips to. The model's bones keep their order
/// if parents come first.
LISSOM_API Model model_of(const Skeleton& skeleton);

/// Fails as Skeleton::create does.
LISSOM_API Result<Skeleton> make_skeleton(const Model& model, std::span<const LodCut> lods = {},
                                          const Allocator& allocator = {});

/// Returns a file's bytes, given its UTF-8 path. For a path that ends in a slash, it may return the names of
/// that folder's files, one to a line.
using FileReader = std::function<Result<std::vector<std::byte>>(const std::string& path)>;

enum class UpAxis : std::uint8_t { guess, y, z };

struct ImportOptions {
  bool meshes = true;                ///< False keeps only the bones' bounds, which is quicker.
  bool allow_outside_files = false;  ///< Lets a model refer to files outside its own folder.
  double unit = 0;                   ///< Metres to the file's unit; 0 takes the file's word, or guesses.
  UpAxis up = UpAxis::guess;
  FileReader read;                                ///< Empty reads from disk.
  std::function<void(double fraction)> progress;  ///< May be empty.
};

/// Reads a model or animation file, telling its format from its content. Any thread. Errors start with
/// `path`.
LISSOM_API Result<Model> import_model(const std::string& path, const ImportOptions& options = {});
/// The same for a file that is in memory. `path` names it in errors, and is where its side files are sought.
LISSOM_API Result<Model> import_model(std::span<const std::byte> bytes, const std::string& path,
                                      const ImportOptions& options = {});

}  // namespace lissom

#include "lissom/detail/pop_macros.hpp"
