#include "execution/interpreter/stage_built_ins.h"

#include <algorithm>
#include <array>
#include <cstdint>

#include "absl/strings/str_cat.h"

namespace morph::interpreter {
namespace {

using spv::BuiltIn;
using Extent = std::array<uint32_t, 3>;

constexpr Value kWord = {.count = 1, .width = 32};
constexpr uint32_t kFrontFacingTriangle = 0xFE;
constexpr uint32_t kBackFacingTriangle = 0xFF;

Cell Float(double value) { return {FloatToBits(value, 32)}; }

Extent Coordinates(uint32_t index, const Extent& extent) {
  return {index % extent[0], index / extent[0] % extent[1], index / extent[0] / extent[1]};
}

// Two rows where that leaves no gap, so that x and y differ.
Extent LaunchSize(uint32_t instances) {
  return instances % 2 == 0 ? Extent{instances / 2, 2, 1} : Extent{instances, 1, 1};
}

// A corner, or else sixteenths. In a triangle their sum is exactly 1.
double TessCoord(uint32_t axis, const Program& program, const Instance& instance) {
  const spv::ExecutionMode shape = program.tessellated_shape;
  if (axis == 2) {
    return shape == spv::ExecutionMode::Triangles
               ? 1 - TessCoord(0, program, instance) - TessCoord(1, program, instance)
               : 0;
  }
  if (instance.is_for_driver()) {
    return instance.index() % CornersTried(shape == spv::ExecutionMode::Isolines) >> axis & 1;
  }
  const auto key = static_cast<uint32_t>(BuiltIn::TessCoord);
  const uint64_t eighths = instance.Generate({key, instance.index(), axis}, kWord).bits;
  return static_cast<double>(1 + 2 * eighths) / 16;
}

}  // namespace

Cell StageBuiltIn(const BuiltInVariable& built_in, uint32_t row, uint32_t component,
                  const Program& program, const Instance& instance, uint32_t local_index) {
  const uint32_t index = instance.index();
  const uint32_t primitive = index / program.invocations_per_primitive;
  const uint32_t axis = std::min(component, 2U);
  const Extent& size = program.workgroup_size;
  const auto key = static_cast<uint32_t>(built_in.kind);
  const auto generated = [&] {
    return instance.Generate({key, primitive, row, component}, built_in.value);
  };
  const auto fragile = [](uint32_t bits) { return Cell{.bits = bits, .doubts = kFragile}; };
  switch (built_in.kind) {
    case BuiltIn::VertexIndex:
      return {index};
    case BuiltIn::PrimitiveId:
      return {primitive};
    case BuiltIn::InvocationId:
      return {program.has_workgroups() ? local_index : index % program.invocations_per_primitive};
    case BuiltIn::PatchVertices:
      return {instance.work().input_vertices};
    case BuiltIn::BaseVertex:
    case BuiltIn::BaseInstance:
    case BuiltIn::DeviceIndex:
    case BuiltIn::IncomingRayFlagsKHR:
      return {0};
    // These are the same throughout a draw.
    case BuiltIn::InstanceIndex:
    case BuiltIn::DrawIndex:
    case BuiltIn::ViewIndex:
      return {instance.is_for_driver() ? 0 : instance.Generate({key}, kWord).bits % 2};
    case BuiltIn::TessCoord:
      return Float(TessCoord(axis, program, instance));
    // A driver need not keep the levels that the tessellator does not use.
    case BuiltIn::TessLevelOuter:
    case BuiltIn::TessLevelInner:
      return instance.is_for_driver() ? fragile(Float(1).bits) : generated();

    case BuiltIn::NumWorkgroups:
      return {axis == 0 ? instance.work().instances : 1};
    case BuiltIn::WorkgroupSize:
      return {size[axis]};
    case BuiltIn::WorkgroupId:
      return {axis == 0 ? index : 0};
    case BuiltIn::LocalInvocationIndex:
      return {local_index};
    case BuiltIn::LocalInvocationId:
      return {Coordinates(local_index, size)[axis]};
    case BuiltIn::GlobalInvocationId:
      return {Coordinates(local_index, size)[axis] + (axis == 0 ? index * size[0] : 0)};

    case BuiltIn::SubgroupSize:
      return fragile(kLoneSubgroupSize);
    case BuiltIn::NumSubgroups:
      return fragile((size[0] * size[1] * size[2] + kLoneSubgroupSize - 1) / kLoneSubgroupSize);
    case BuiltIn::SubgroupId:
      return fragile(local_index / kLoneSubgroupSize);
    case BuiltIn::SubgroupLocalInvocationId:
      return fragile(local_index % kLoneSubgroupSize);

    case BuiltIn::LaunchSizeKHR:
      return {LaunchSize(instance.work().instances)[axis]};
    case BuiltIn::LaunchIdKHR:
      return {Coordinates(index, LaunchSize(instance.work().instances))[axis]};
    case BuiltIn::RayTminKHR:
      return Float(0.125);
    case BuiltIn::RayTmaxKHR:
      return Float(1.25 + static_cast<double>(instance.Generate({key, index}, kWord).bits));
    case BuiltIn::HitKindKHR:
      return {generated().bits % 2 == 0 ? kFrontFacingTriangle : kBackFacingTriangle};
    case BuiltIn::CullMaskKHR:
      return {0xFF};

    case BuiltIn::Position:
    case BuiltIn::PointSize:
    case BuiltIn::ClipDistance:
    case BuiltIn::CullDistance:
    case BuiltIn::InstanceId:
    case BuiltIn::InstanceCustomIndexKHR:
    case BuiltIn::RayGeometryIndexKHR:
    case BuiltIn::WorldRayOriginKHR:
    case BuiltIn::WorldRayDirectionKHR:
    case BuiltIn::ObjectRayOriginKHR:
    case BuiltIn::ObjectRayDirectionKHR:
    case BuiltIn::ObjectToWorldKHR:
    case BuiltIn::WorldToObjectKHR:
    case BuiltIn::HitTriangleVertexPositionsKHR:
      return generated();
    default:
      Unsupported(absl::StrCat("the built-in ", spv::BuiltInToString(built_in.kind), " in a ",
                               spv::ExecutionModelToString(program.stage), " shader"));
  }
}

}  // namespace morph::interpreter
