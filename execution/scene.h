// What every acceleration structure holds, on the interpreter and on a driver.
//
// The mesh is an octahedron with holes. One instance of it lies close around the points that
// generated inputs give, and an opaque one lies far around those. Generated directions are mostly
// positive, so that face is split: such a ray meets an opaque triangle, or one that is not opaque
// with nothing behind it, or the far instance. No edge lies on an axis or a diagonal of the world.
//
// There are no boxes, since a driver may report one for any ray.

#ifndef EXECUTION_SCENE_H_
#define EXECUTION_SCENE_H_

#include <array>
#include <cstdint>

#include "absl/types/span.h"

namespace morph::scene {

using Point = std::array<float, 3>;
using Triangle = std::array<Point, 3>;

struct Geometry {
  absl::Span<const Triangle> triangles;
  bool is_opaque;
};

struct Instance {
  // By rows. It only scales by a power of two, turns the axes into one another and moves, so its
  // inverse is exact.
  std::array<std::array<float, 4>, 3> object_to_world;
  uint32_t custom_index;
  uint32_t mask;
  uint32_t record_offset;
  bool forces_opaque;
};

inline constexpr Point kRight = {1, 0, 0}, kUp = {0, 1, 0}, kFar = {0, 0, 1};
inline constexpr Point kLeft = {-1, 0, 0}, kDown = {0, -1, 0}, kNear = {0, 0, -1};
inline constexpr Point kSplit = {0.375, 0.34375, 0.28125};

// Some face inwards, and some outwards.
inline constexpr Triangle kOpaqueTriangles[] = {
    {kLeft, kDown, kFar}, {kSplit, kRight, kUp}, {kRight, kDown, kFar},
    {kRight, kUp, kNear}, {kLeft, kUp, kNear},
};
inline constexpr Triangle kOtherTriangles[] = {
    {kLeft, kUp, kFar}, {kRight, kDown, kNear}, {kSplit, kRight, kFar}};

inline constexpr Geometry kMesh[] = {{kOpaqueTriangles, true}, {kOtherTriangles, false}};

// The numbers differ, so that one is not taken for another.
inline constexpr Instance kInstances[] = {
    {.object_to_world = {{{0, 0, 64, -5.25}, {64, 0, 0, 3.75}, {0, 64, 0, 6.5}}},
     .custom_index = 21,
     .mask = 0xF6,
     .record_offset = 9,
     .forces_opaque = true},
    {.object_to_world = {{{4, 0, 0, 0.59375}, {0, 4, 0, 0.34375}, {0, 0, 4, 0.84375}}},
     .custom_index = 12,
     .mask = 0x7B,
     .record_offset = 7,
     .forces_opaque = false},
};

// How many a runtime array of acceleration structures has on a driver.
inline constexpr uint32_t kRuntimeArrayLength = 8;

}  // namespace morph::scene

#endif  // EXECUTION_SCENE_H_
