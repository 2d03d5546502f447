#include "renderer.hpp"

#define GL_GLEXT_PROTOTYPES
#include <SDL_opengl.h>

#include "../must.hpp"

namespace {

constexpr std::size_t max_joints = 256;

// A lissom::Matrix is three rows of four, so an array of them is a mat3x4 array as it stands: multiply with
// the vector on the left.
constexpr const char* vertex_shader = R"(#version 330 core
layout(std140) uniform Skin { mat3x4 skin[256]; };
uniform vec4 rotation;
uniform vec3 origin;
uniform float aspect;
uniform bool is_floor;
layout(location = 0) in vec3 position;
layout(location = 1) in vec4 vertex_color;
layout(location = 2) in uvec4 joints;
layout(location = 3) in vec4 weights;
out vec3 world, color;

vec3 turned(vec3 v) { return v + 2 * cross(rotation.xyz, cross(rotation.xyz, v) + rotation.w * v); }

void main() {
  mat3x4 blend = weights.x * skin[joints.x] + weights.y * skin[joints.y] +
                 weights.z * skin[joints.z] + weights.w * skin[joints.w];
  vec3 near = is_floor ? position : turned(vec4(position, 1) * blend);
  color = vertex_color.rgb;
  world = origin + near;

  vec3 seen = mat3(1, 0, 0, 0, 0.96, 0.28, 0, -0.28, 0.96) * (near - vec3(0, 1, 0)) - vec3(0, 0, 4);
  gl_Position = vec4(2.8 * seen.x / aspect, 2.8 * seen.y, -seen.z - 0.2, -seen.z);
})";

constexpr const char* fragment_shader = R"(#version 330 core
uniform bool is_floor;
in vec3 world, color;
out vec4 pixel;

void main() {
  vec3 normal = normalize(cross(dFdx(world), dFdy(world)));
  float light = 0.35 + 0.65 * max(dot(normal, vec3(0.36, 0.8, 0.48)), 0);
  if (is_floor) light *= 1 - 0.25 * mod(floor(world.x) + floor(world.z), 2);
  pixel = vec4(pow(color * light, vec3(1 / 2.2)), 1);
})";

GLuint make_program() {
  const GLuint program = glCreateProgram();
  for (const auto& [type, source] :
       {std::pair(GL_VERTEX_SHADER, vertex_shader), std::pair(GL_FRAGMENT_SHADER, fragment_shader)}) {
    const GLuint shader = glCreateShader(type);
    glShaderSource(shader, 1, &source, nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
  }
  glLinkProgram(program);
  GLint linked = GL_FALSE;
  glGetProgramiv(program, GL_LINK_STATUS, &linked);
  if (linked == GL_FALSE) must(lissom::Error(lissom::ErrorCode::unsupported, "the shaders did not compile"));
  return program;
}

template <class T>
GLuint fill_buffer(GLenum target, const std::vector<T>& items, GLenum usage = GL_STATIC_DRAW) {
  GLuint buffer = 0;
  glGenBuffers(1, &buffer);
  glBindBuffer(target, buffer);
  glBufferData(target, static_cast<GLsizeiptr>(items.size() * sizeof(T)), items.data(), usage);
  return buffer;
}

template <class T>
void add_attribute(GLuint location, GLint size, GLenum type, const std::vector<T>& items) {
  if (items.empty()) return;
  fill_buffer(GL_ARRAY_BUFFER, items);
  glEnableVertexAttribArray(location);
  if (type == GL_FLOAT) {
    glVertexAttribPointer(location, size, type, GL_FALSE, 0, nullptr);
  } else {
    glVertexAttribIPointer(location, size, type, 0, nullptr);
  }
}

}  // namespace

Renderer::Renderer(const lissom::Model& model) : program_(make_program()), skin_(max_joints) {
  for (const lissom::Mesh& mesh : model.meshes) parts_.push_back(upload(mesh));

  lissom::Mesh ground;
  ground.positions = {{-40, 0, -40}, {-40, 0, 40}, {40, 0, 40}, {40, 0, -40}};
  ground.indices = {0, 1, 2, 0, 2, 3};
  ground.colors.assign(4, {0.35F, 0.4F, 0.36F, 1});
  floor_ = upload(ground);

  glBindBufferBase(GL_UNIFORM_BUFFER, 0, fill_buffer(GL_UNIFORM_BUFFER, skin_, GL_STREAM_DRAW));
  glUseProgram(program_);
  glEnable(GL_DEPTH_TEST);
  glClearColor(0.62F, 0.74F, 0.88F, 1);
}

Renderer::Part Renderer::upload(const lissom::Mesh& mesh) {
  Part part{0, static_cast<int>(mesh.indices.size())};
  glGenVertexArrays(1, &part.vertex_array);
  glBindVertexArray(part.vertex_array);
  add_attribute(0, 3, GL_FLOAT, mesh.positions);
  add_attribute(1, 4, GL_FLOAT, mesh.colors);
  add_attribute(2, 4, GL_UNSIGNED_SHORT, mesh.joints);
  add_attribute(3, 4, GL_FLOAT, mesh.weights);
  fill_buffer(GL_ELEMENT_ARRAY_BUFFER, mesh.indices);
  return part;
}

void Renderer::draw(const Part& part) const {
  glUniform1i(glGetUniformLocation(program_, "is_floor"), &part == &floor_ ? 1 : 0);
  glBindVertexArray(part.vertex_array);
  glDrawElements(GL_TRIANGLES, part.index_count, GL_UNSIGNED_INT, nullptr);
}

void Renderer::draw(const lissom::Character& character, float aspect) {
  must(character.write_skin_matrices(0, skin_));
  glBufferSubData(GL_UNIFORM_BUFFER, 0, max_joints * sizeof(lissom::Matrix), skin_.data());

  const lissom::WorldTransform& place = character.transform();
  glUniform4f(glGetUniformLocation(program_, "rotation"), place.rotation.x, place.rotation.y,
              place.rotation.z, place.rotation.w);
  glUniform3f(glGetUniformLocation(program_, "origin"), static_cast<float>(place.position.x), 0,
              static_cast<float>(place.position.z));
  glUniform1f(glGetUniformLocation(program_, "aspect"), aspect);

  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  draw(floor_);
  for (const Part& part : parts_) draw(part);
}
