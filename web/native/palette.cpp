#include <wasm_simd128.h>

#include "host.h"
#include "lissom/math.hpp"
#include "runtime.h"

namespace {

void multiply(const lissom_matrix& a, const lissom_matrix& b, lissom_matrix& out) {
  const v128_t right[] = {wasm_v128_load(b.rows[0]), wasm_v128_load(b.rows[1]), wasm_v128_load(b.rows[2])};
  for (int row = 0; row < 3; ++row) {
    v128_t sum = wasm_v128_and(wasm_v128_load(a.rows[row]), wasm_i32x4_const(0, 0, 0, -1));
    for (int i = 0; i < 3; ++i)
      sum = wasm_f32x4_add(sum, wasm_f32x4_mul(wasm_v128_load32_splat(&a.rows[row][i]), right[i]));
    wasm_v128_store(out.rows[row], sum);
  }
}

void write_placement(const lissom_world_transform& transform, float* sixteen) {
  const auto& [at, turn, scale, reserved] = transform;
  const lissom::Vec3 position{static_cast<float>(at.x), static_cast<float>(at.y), static_cast<float>(at.z)};
  lissom::to_column_major(
      lissom::to_matrix({position, {turn.x, turn.y, turn.z, turn.w}, {scale.x, scale.y, scale.z}}), sixteen);
}

}  // namespace

lissom_status lissom_web_write_palettes(lissom_context* context, const lissom_character* characters,
                                        size_t count, const lissom_web_joint* joints, size_t joint_count,
                                        lissom_matrix* matrices, float* placements) {
  for (size_t i = 0; i < count; ++i) {
    const lissom_matrix* pose = nullptr;
    size_t bones = 0;
    lissom_world_transform transform;
    lissom_status status = lissom_character_model_pose(context, characters[i], &pose, &bones);
    if (status == LISSOM_OK) status = lissom_character_transform(context, characters[i], &transform);
    if (status != LISSOM_OK) return status;
    write_placement(transform, placements + 16 * i);
    for (const lissom_web_joint* joint = joints; joint < joints + joint_count; ++joint, ++matrices) {
      if (joint->bone < bones) {
        multiply(pose[joint->bone], joint->inverse_bind, *matrices);
      } else if (joint->bone == LISSOM_NONE) {
        *matrices = joint->inverse_bind;
      } else {
        host_fail(LISSOM_BAD_ARGUMENT, "a character has fewer bones than the model that draws it");
      }
    }
  }
  return LISSOM_OK;
}
