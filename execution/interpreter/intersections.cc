#include "execution/interpreter/intersections.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

namespace morph::interpreter {
namespace {

using Vector = std::array<double, 3>;

// Vulkan gives no precision for traversal. We take a driver to be exact for some ray whose origin
// is within this part of its distance, and whose direction is within this part of its length.
constexpr double kPrecision = 0x1p-18;
// Beyond these lengths of a direction, a driver's products may overflow or vanish.
constexpr double kShortest = 0x1p-30;
constexpr double kLongest = 0x1p30;
// No coordinate of the mesh is larger.
constexpr double kMeshRadius = 1;

Vector Difference(const scene::Point& a, const scene::Point& b) {
  return {double{a[0]} - b[0], double{a[1]} - b[1], double{a[2]} - b[2]};
}

Vector Cross(const Vector& a, const Vector& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

// Of `exact` with the way from `from` to `point`.
Real Dot(const Vector& exact, const Reals3& point, const scene::Point& from = {}) {
  Real sum;
  for (size_t i = 0; i < 3; ++i) {
    sum.value += exact[i] * (point[i].value - from[i]);
    sum.error += std::fabs(exact[i]) * point[i].error;
  }
  return sum;
}

double Largest(const Reals3& vector) {
  double largest = 0;
  for (const Real& x : vector) largest = std::max(largest, std::fabs(x.value) + x.error);
  return largest;
}

double SurelyReached(const Reals3& vector) {
  double largest = 0;
  for (const Real& x : vector) largest = std::max(largest, std::fabs(x.value) - x.error);
  return largest;
}

double ScaleOf(const scene::Instance& instance) {
  const std::array<float, 4>& row = instance.object_to_world[0];
  return row[0] + row[1] + row[2];
}

// `w` is 1 for a point, and 0 for a direction.
Reals3 ToObject(const Reals3& world, double w, const scene::Instance& instance) {
  Reals3 object;
  for (uint32_t row = 0; row < 3; ++row) {
    const auto entry = [&](uint32_t column) { return WorldToObject(instance, row, column).value; };
    object[row] = Dot({entry(0), entry(1), entry(2)}, world);
    object[row].value += w * entry(3);
  }
  const double error = kPrecision * (Largest(object) + w * kMeshRadius);
  for (Real& x : object) x.error += error;
  return object;
}

}  // namespace

absl::Span<const Primitive> Primitives() {
  static const auto& primitives = *[] {
    auto* all = new std::vector<Primitive>;
    for (uint32_t instance = 0; instance < std::size(scene::kInstances); ++instance) {
      for (uint32_t geometry = 0; geometry < std::size(scene::kMesh); ++geometry) {
        for (uint32_t i = 0; i < scene::kMesh[geometry].triangles.size(); ++i) {
          all->push_back({instance, geometry, i});
        }
      }
    }
    return all;
  }();
  return primitives;
}

// A driver may keep either matrix, and invert it to get the other.
Real ObjectToWorld(const scene::Instance& instance, uint32_t row, uint32_t column) {
  return {instance.object_to_world[row][column], kPrecision * ScaleOf(instance)};
}

Real WorldToObject(const scene::Instance& instance, uint32_t row, uint32_t column) {
  const double scale = ScaleOf(instance);
  double entry = column < 3 ? instance.object_to_world[column][row] : 0;
  for (const std::array<float, 4>& forward : instance.object_to_world) {
    if (column == 3) entry -= double{forward[row]} * forward[3];
  }
  return {entry / (scale * scale), kPrecision};
}

Ray InObjectSpace(const Ray& ray, const scene::Instance& instance) {
  return {ToObject(ray.origin, 1, instance), ToObject(ray.direction, 0, instance), ray.t_min,
          ray.t_max};
}

std::optional<Intersection> Intersect(const Ray& ray, const Primitive& primitive) {
  const auto& [first, second, third] = primitive.triangle();
  const Vector u_edge = Difference(second, first);
  const Vector v_edge = Difference(third, first);
  const Vector normal = Cross(u_edge, v_edge);
  const Real height = -Dot(normal, ray.origin, first);
  const Real approach = Dot(normal, ray.direction);
  const double speed = SurelyReached(ray.direction);
  const Intersection unknown = {.t = {0, std::numeric_limits<double>::infinity()}};
  if (!(speed >= kShortest && Largest(ray.direction) <= kLongest)) return unknown;

  if (std::fabs(approach.value) <= 2 * approach.error) {
    // It runs along the plane, and may reach it only when it has left the mesh behind.
    const double soonest =
        (std::fabs(height.value) - height.error) / (std::fabs(approach.value) + approach.error);
    if (soonest * speed > Largest(ray.origin) + kMeshRadius) return std::nullopt;
    return unknown;
  }
  Real t = {height.value / approach.value};
  t.error = (height.error + std::fabs(t.value) * approach.error) /
            (std::fabs(approach.value) - approach.error);
  Reals3 point;
  for (size_t i = 0; i < 3; ++i) {
    const Real& d = ray.direction[i];
    point[i] = {ray.origin[i].value + t.value * d.value,
                ray.origin[i].error + std::fabs(t.value) * d.error +
                    t.error * (std::fabs(d.value) + d.error)};
  }
  const double area = normal[0] * normal[0] + normal[1] * normal[1] + normal[2] * normal[2];
  const auto coordinate = [&](const Vector& gradient) {
    const Real scaled = Dot(gradient, point, first);
    return Real{scaled.value / area, scaled.error / area};
  };
  const Real u = coordinate(Cross(v_edge, normal));
  const Real v = coordinate(Cross(normal, u_edge));

  Intersection found = {true, true, approach.value < 0, t, {u, v}};
  // All of these are positive for a hit.
  for (const Real& margin : {u, v, Real{1 - u.value - v.value, u.error + v.error},
                             Real{t.value - ray.t_min.value, t.error + ray.t_min.error},
                             Real{ray.t_max.value - t.value, t.error + ray.t_max.error}}) {
    if (margin.highest() < 0) return std::nullopt;
    found.is_hit &= margin.value > 0;
    found.is_certain &= margin.lowest() > 0;
  }
  return found;
}

}  // namespace morph::interpreter
