#include "execution/interpreter/vertex_stage.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/semantics/relaxed_precision.h"
#include "execution/interpreter/invocation.h"
#include "execution/interpreter/scheduler.h"
#include "execution/interpreter/texel.h"

namespace morph::interpreter {
namespace {

using spv::BuiltIn;

Cell FetchAttribute(const Draw& draw, const Varying& input, uint32_t vertex, Machine& machine) {
  const auto attribute =
      std::ranges::find(draw.attributes, input.location, &Draw::Attribute::location);
  if (input.value.width == 64) Unsupported("64-bit vertex attributes");
  if (attribute == draw.attributes.end()) {
    BadCase(absl::StrCat("there is no vertex data for location ", input.location));
  }
  const Format& format = attribute->format;
  if (input.component >= format.components) return DefaultComponent(input.component, input.value);
  const uint32_t offset =
      attribute->offset + vertex * attribute->stride + ComponentOffset(format, input.component);
  return DecodeComponent(machine.resource(attribute->resource).Peek(offset, ComponentSize(format)),
                         format, input.value);
}

uint32_t BuiltInValue(BuiltIn kind, const Draw& draw, uint32_t vertex) {
  switch (kind) {
    case BuiltIn::VertexIndex:
      return vertex;
    case BuiltIn::BaseVertex:
      return draw.first_vertex;
    case BuiltIn::InstanceIndex:
    case BuiltIn::BaseInstance:
    case BuiltIn::DrawIndex:
    case BuiltIn::ViewIndex:
    case BuiltIn::DeviceIndex:
      return 0;
    default:
      Unsupported(absl::StrCat("the built-in ", spv::BuiltInToString(kind), " in a vertex shader"));
  }
}

Vertex Place(const Draw& draw, const Invocation& invocation, uint32_t index) {
  constexpr FloatRules kRules;
  std::array<Real, 4> position;
  position.fill({.doubts = kUndefined});
  for (const auto& [kind, value] : invocation.program->outputs.built_ins) {
    for (uint32_t i = 0; i < value.count; ++i) {
      const Cell& cell = invocation[value][i];
      if (kind == BuiltIn::Position && i < position.size()) position[i] = kRules.Load(cell);
      // Compilers declare these whether or not they are written.
      if (cell.doubts & kUndefined) continue;
      const bool clips = (kind == BuiltIn::ClipDistance || kind == BuiltIn::CullDistance) &&
                         (kRules.Load(cell).lowest() < 0 || (cell.doubts & kFragile));
      const bool redirects =
          (kind == BuiltIn::Layer || kind == BuiltIn::ViewportIndex) && cell.bits != 0;
      if (clips || redirects)
        Unsupported(absl::StrCat("the built-in ", spv::BuiltInToString(kind)));
    }
  }
  Doubts doubts = 0;
  for (const Real& coordinate : position) doubts |= coordinate.doubts;
  if (doubts & kUndefined) {
    UndefinedBehaviour(absl::StrCat("an undefined value decides the position of vertex ", index));
  }
  return {Corner::Project(position, draw.width, draw.height), (doubts & kFragile) != 0};
}

Cell OutputFor(const Varying& input, const Invocation& invocation) {
  for (const Varying& output : invocation.program->outputs.varyings) {
    if (output.location == input.location && output.component == input.component &&
        output.value.width == input.value.width && output.value.is_float == input.value.is_float) {
      const Cell& cell = *invocation[output.value];
      return output.is_relaxed ? Relaxed(cell, output.value.is_float, true) : cell;
    }
  }
  return kPoisonCell;
}

}  // namespace

std::vector<Vertex> ShadeVertices(const Draw& draw, const Program& program,
                                  const std::vector<Varying>& fragment_inputs, Machine& machine) {
  Stage stage(program, machine);
  Invocation invocation = Invocation::Of(stage);
  std::vector<Vertex> vertices;
  const bool has_leftovers =
      draw.topology == Draw::Topology::kTriangleList || draw.vertex_count < 3;
  const uint32_t count = draw.vertex_count - (has_leftovers ? draw.vertex_count % 3 : 0);
  for (uint32_t i = 0; i < count; ++i) {
    const uint32_t index = draw.first_vertex + i;
    invocation.Restart(LoneAgent(i + 1));
    for (const Varying& input : program.inputs.varyings) {
      *invocation[input.value] = FetchAttribute(draw, input, index, machine);
    }
    for (const auto& [kind, value] : program.inputs.built_ins) {
      invocation.Fill(value, {BuiltInValue(kind, draw, index)});
    }
    RunToEnd({&invocation, 1}, 1);

    machine.budget().Allocate(sizeof(Vertex) + fragment_inputs.size() * sizeof(Cell));
    Vertex& vertex = vertices.emplace_back(Place(draw, invocation, index));
    for (const Varying& input : fragment_inputs)
      vertex.varyings.push_back(OutputFor(input, invocation));
  }
  return vertices;
}

}  // namespace morph::interpreter
