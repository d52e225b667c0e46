// Where a ray meets the triangles of execution/scene.h, and how far a driver may disagree.

#ifndef EXECUTION_INTERPRETER_INTERSECTIONS_H_
#define EXECUTION_INTERPRETER_INTERSECTIONS_H_

#include <array>
#include <cstdint>
#include <optional>

#include "execution/interpreter/cell.h"
#include "execution/scene.h"

namespace morph::interpreter {

using Reals3 = std::array<Real, 3>;

struct Ray {
  Reals3 origin;
  Reals3 direction;
  Real t_min;
  Real t_max;
};

// One triangle of one instance.
struct Primitive {
  const scene::Instance& instance() const { return scene::kInstances[instance_index]; }
  const scene::Geometry& geometry() const { return scene::kMesh[geometry_index]; }
  const scene::Triangle& triangle() const { return geometry().triangles[index]; }

  uint32_t instance_index;
  uint32_t geometry_index;
  uint32_t index;
};

absl::Span<const Primitive> Primitives();

struct Intersection {
  // Whether it is a hit for us, and whether it is one for every driver.
  bool is_hit = false;
  bool is_certain = false;
  bool is_front_face = false;
  Real t = {};
  std::array<Real, 2> barycentrics = {};
};

// Its errors also allow for the precision of a driver's traversal.
Ray InObjectSpace(const Ray& ray, const scene::Instance& instance);

// Of a ray in object space. Nothing if it misses on every driver.
std::optional<Intersection> Intersect(const Ray& ray, const Primitive& primitive);

// An entry of the instance's matrices.
Real ObjectToWorld(const scene::Instance& instance, uint32_t row, uint32_t column);
Real WorldToObject(const scene::Instance& instance, uint32_t row, uint32_t column);

}  // namespace morph::interpreter

#endif  // EXECUTION_INTERPRETER_INTERSECTIONS_H_
