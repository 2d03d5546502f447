#pragma once
#include <vector>

#include "lissom/character.hpp"
#include "lissom/model.hpp"

/// Draws a character on a chequered floor with OpenGL 3.3, skinning it in the vertex shader. Its buffers are
/// freed with the OpenGL context.
class Renderer {
 public:
  explicit Renderer(const lissom::Model& model);
  /// The camera follows the character. `aspect` is the window's width over its height.
  void draw(const lissom::Character& character, float aspect);

 private:
  struct Part {
    unsigned vertex_array;
    int index_count;
  };
  static Part upload(const lissom::Mesh& mesh);
  void draw(const Part& part) const;

  unsigned program_;
  std::vector<Part> parts_;
  Part floor_;
  std::vector<lissom::Matrix> skin_;
};
