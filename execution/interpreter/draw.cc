#include "execution/interpreter/draw.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/semantics/relaxed_precision.h"
#include "execution/interpreter/fragile_region.h"
#include "execution/interpreter/fragment_depth.h"
#include "execution/interpreter/invocation.h"
#include "execution/interpreter/rasterizer.h"
#include "execution/interpreter/scheduler.h"
#include "execution/interpreter/texel.h"
#include "execution/interpreter/vertex_stage.h"

namespace morph::interpreter {
namespace {

using spv::BuiltIn;

constexpr uint32_t kQuadSize = 4;
constexpr FloatRules kSingleRules;

struct Primitive {
  uint32_t index;
  Triangle triangle;
  // The first gives the flat inputs.
  std::array<const Vertex*, 3> vertices;
  bool is_fragile;
  // For each edge, the one triangle on its other side, if there is one.
  std::array<const Primitive*, 3> neighbours = {};
};

struct Pixel {
  uint32_t x;
  uint32_t y;
};

// The vertices of triangle `i`, in Vulkan's order. Every other one of a strip is turned over, so
// that all face the same way.
std::array<uint32_t, 3> VerticesOf(Draw::Topology topology, uint32_t i) {
  switch (topology) {
    case Draw::Topology::kTriangleList:
      return {3 * i, 3 * i + 1, 3 * i + 2};
    case Draw::Topology::kTriangleStrip:
      return {i, i + 1 + i % 2, i + 2 - i % 2};
    case Draw::Topology::kTriangleFan:
      return {i + 1, i + 2, 0};
  }
}

std::vector<Primitive> Assemble(Draw::Topology topology, const std::vector<Vertex>& vertices) {
  std::vector<Primitive> primitives;
  for (uint32_t i = 0; std::ranges::max(VerticesOf(topology, i)) < vertices.size(); ++i) {
    const auto [a, b, c] = VerticesOf(topology, i);
    const std::array v = {&vertices[a], &vertices[b], &vertices[c]};
    const Triangle triangle({v[0]->corner, v[1]->corner, v[2]->corner});
    const bool is_fragile = std::ranges::any_of(v, &Vertex::is_fragile);
    if (!triangle.is_degenerate() || is_fragile) primitives.push_back({i, triangle, v, is_fragile});
  }
  // Edges run with their triangle on the same side, so a neighbour has the same edge backwards.
  using Ends = std::array<double, 4>;
  const auto ends = [](const Primitive& primitive, size_t edge, bool is_backwards) {
    const Corner* from = &primitive.triangle.corners()[(edge + 1) % 3];
    const Corner* to = &primitive.triangle.corners()[(edge + 2) % 3];
    if (primitive.triangle.is_front_facing() != is_backwards) std::swap(from, to);
    return Ends{from->x, from->y, to->x, to->y};
  };
  // Null for an edge that several have.
  std::map<Ends, const Primitive*> owners;
  for (const Primitive& primitive : primitives) {
    for (size_t edge = 0; edge < 3; ++edge) {
      const auto [owner, is_new] = owners.try_emplace(ends(primitive, edge, false), &primitive);
      if (!is_new) owner->second = nullptr;
    }
  }
  for (Primitive& primitive : primitives) {
    for (size_t edge = 0; edge < 3; ++edge) {
      const auto other = owners.find(ends(primitive, edge, true));
      if (other != owners.end() && owners[ends(primitive, edge, false)] != nullptr) {
        primitive.neighbours[edge] = other->second;
      }
    }
  }
  return primitives;
}

Cell VaryingAt(const Primitive& primitive, Pixel pixel, const Varying& input, size_t index) {
  const auto& v = primitive.vertices;
  if (input.is_flat) return v[input.vertex]->varyings[index];
  const FloatRules rules = {.width = input.value.width};
  return rules.Store(rules.Round(primitive.triangle.Interpolate(
      {rules.Load(v[0]->varyings[index]), rules.Load(v[1]->varyings[index]),
       rules.Load(v[2]->varyings[index])},
      pixel.x, pixel.y, input.is_perspective)));
}

Cell BuiltInAt(const Primitive& primitive, Pixel pixel, BuiltIn kind, uint32_t component,
               bool is_helper, const FragmentDepth& depth) {
  const Triangle& triangle = primitive.triangle;
  switch (kind) {
    case BuiltIn::FragCoord:
      if (component < 2) return kSingleRules.Store({(component == 0 ? pixel.x : pixel.y) + 0.5});
      return kSingleRules.Store(kSingleRules.Round(component == 2
                                                       ? depth.At(triangle, pixel.x, pixel.y)
                                                       : triangle.InverseW(pixel.x, pixel.y)));
    case BuiltIn::FrontFacing:
      return {triangle.is_front_facing()};
    case BuiltIn::PrimitiveId:
      return {primitive.index};
    case BuiltIn::HelperInvocation:
      return {is_helper};
    case BuiltIn::SampleMask:
      return {component == 0 && !is_helper};
    case BuiltIn::SamplePosition:
      return kSingleRules.Store({0.5});
    case BuiltIn::BaryCoordKHR:
    case BuiltIn::BaryCoordNoPerspKHR: {
      std::array<Real, 3> corners = {};
      corners[component % 3].value = 1;
      return kSingleRules.Store(kSingleRules.Round(
          triangle.Interpolate(corners, pixel.x, pixel.y, kind == BuiltIn::BaryCoordKHR)));
    }
    case BuiltIn::ShadingRateKHR:
    case BuiltIn::SampleId:
    case BuiltIn::Layer:
    case BuiltIn::ViewportIndex:
    case BuiltIn::ViewIndex:
    case BuiltIn::DeviceIndex:
      return {0};
    case BuiltIn::PointCoord:
      return kPoisonCell;
    case BuiltIn::SubgroupSize:
      return {.bits = kQuadSize, .doubts = kFragile};
    case BuiltIn::SubgroupLocalInvocationId:
      return {.bits = pixel.x % 2 + pixel.y % 2 * 2, .doubts = kFragile};
    default:
      Unsupported(
          absl::StrCat("the built-in ", spv::BuiltInToString(kind), " in a fragment shader"));
  }
}

// An input of a pixel that a driver may give to the neighbouring triangle.
Cell EitherInput(const Cell& own, const Cell& other, const Value& type) {
  if (!type.is_float) return WithDoubts(own, other.doubts | FragileIf(own.bits != other.bits));
  const FloatRules rules = {.width = type.width};
  return own.bits == other.bits && own.doubts == other.doubts && own.error >= other.error
             ? own
             : rules.Store(Either(rules.Load(own), rules.Load(other)));
}

class FragmentStage {
 public:
  FragmentStage(const Draw& draw, const Program& program, Machine& machine)
      : draw_(draw),
        program_(program),
        machine_(machine),
        stage_(program, machine),
        depth_(draw.depth, program, machine) {
    for (Invocation& lane : quad_) lane = Invocation::Of(stage_);
  }

  void Shade(const Primitive& primitive) {
    if (primitive.is_fragile) {
      quad_[0].Restart({});
      DoubtAllWrites(quad_[0]);
      for (const auto& attachment : draw_.attachments)
        machine_.resource(attachment.resource).MakeFragile();
      depth_.DoubtAll();
    }
    if (primitive.triangle.is_degenerate()) return;
    const auto [left, right] = primitive.triangle.Span(&Corner::x, draw_.width);
    const auto [top, bottom] = primitive.triangle.Span(&Corner::y, draw_.height);
    machine_.budget().Work(uint64_t{right - left} * (bottom - top));
    for (uint32_t y = top - top % 2; y < bottom; y += 2) {
      for (uint32_t x = left - left % 2; x < right; x += 2) ShadeQuad(primitive, {x, y});
    }
    machine_.uniformity().EndPrimitive();
  }

  // The fragments' agents follow the vertices'.
  std::string NameOf(uint32_t agent) const {
    if (agent <= draw_.vertex_count) return absl::StrCat("vertex ", draw_.first_vertex + agent - 1);
    const Pixel& pixel = pixels_[agent - draw_.vertex_count - 1];
    return absl::StrCat("fragment (", pixel.x, ", ", pixel.y, ")");
  }

 private:
  void ShadeQuad(const Primitive& primitive, Pixel origin) {
    std::array<Pixel, kQuadSize> pixels;
    std::array<Coverage, kQuadSize> coverage = {};
    // Whether a driver's depth test may go the other way before the shader runs.
    std::array<bool, kQuadSize> is_test_fragile = {};
    for (uint32_t i = 0; i < kQuadSize; ++i) {
      pixels[i] = {origin.x + i % 2, origin.y + i / 2};
      if (pixels[i].x < draw_.width && pixels[i].y < draw_.height) {
        coverage[i] = primitive.triangle.Cover(pixels[i].x, pixels[i].y, !draw_.depth.is_clamped);
      }
      if (coverage[i].is_covered && depth_.is_tested_before_shading()) {
        const Cell passes =
            depth_.Test(pixels[i].x, pixels[i].y, DepthAt(primitive, pixels[i], coverage[i]));
        coverage[i].is_covered = passes.bits != 0;
        is_test_fragile[i] = passes.doubts != 0;
      }
    }
    const bool is_run = std::ranges::any_of(coverage, &Coverage::is_covered);
    for (uint32_t i = 0; i < kQuadSize; ++i) {
      quad_[i].next = nullptr;
      if (coverage[i].is_covered || (is_run && program_.has_group_instructions)) {
        Start(quad_[i], primitive, pixels[i], coverage[i]);
      }
    }
    for (Invocation& lane : quad_) SettleSubgroupBuiltIns(lane);
    machine_.ordering().may_have_acquired = false;
    if (is_run) {
      machine_.uniformity().StartQuad();
      RunToEnd(absl::MakeSpan(quad_), kQuadSize);
    }
    for (uint32_t i = 0; i < kQuadSize; ++i) {
      if (coverage[i].is_covered) WriteOutputs(quad_[i], primitive, pixels[i], coverage[i]);
      if (is_test_fragile[i] || (is_drivers_rasterizer_ && IsContested(primitive, coverage[i]))) {
        quad_[i].is_helper = false;
        DoubtAllWrites(quad_[i]);
        DoubtPixel(pixels[i]);
      }
    }
  }

  // Unless a driver is judged, a subgroup is certainly a quad.
  void SettleSubgroupBuiltIns(const Invocation& lane) const {
    if (IsDriver(machine_.state().freedoms)) return;
    for (const auto& [kind, value] : program_.inputs.built_ins) {
      if (kind == BuiltIn::SubgroupSize || kind == BuiltIn::SubgroupLocalInvocationId) {
        lane[value]->doubts = 0;
      }
    }
  }

  // Whether a driver may shade the pixel once more or once less. On an edge that two triangles
  // share, exactly one of them has it, while at a corner any triangle there may.
  static bool IsContested(const Primitive& primitive, const Coverage& coverage) {
    bool is_contested = coverage.is_close_to_clipping || std::popcount(coverage.close_edges) > 1;
    for (size_t edge = 0; edge < 3; ++edge) {
      is_contested |= (coverage.close_edges >> edge & 1) && primitive.neighbours[edge] == nullptr;
    }
    return is_contested;
  }

  // What the rasterizer gives a pixel. `value_in` gives it for one triangle.
  template <typename ValueIn>
  Cell Rasterize(const Primitive& primitive, const Coverage& coverage, const Value& type,
                 const ValueIn& value_in) const {
    Cell cell = value_in(primitive);
    if (!is_drivers_rasterizer_) return ValueDoubts(cell.doubts) == 0 ? Cell{cell.bits} : cell;
    for (size_t edge = 0; coverage.is_covered && edge < 3; ++edge) {
      if ((coverage.close_edges >> edge & 1) && primitive.neighbours[edge] != nullptr) {
        cell = EitherInput(cell, value_in(*primitive.neighbours[edge]), type);
      }
    }
    return cell;
  }

  Real DepthAt(const Primitive& primitive, Pixel pixel, const Coverage& coverage) const {
    return kSingleRules.Load(Rasterize(
        primitive, coverage, {.width = 32, .is_float = true}, [&](const Primitive& source) {
          return BuiltInAt(source, pixel, BuiltIn::FragCoord, 2, false, depth_);
        }));
  }

  void Start(Invocation& lane, const Primitive& primitive, Pixel pixel, const Coverage& coverage) {
    machine_.budget().Allocate(sizeof(Pixel));
    pixels_.push_back(pixel);
    lane.Restart(LoneAgent(draw_.vertex_count + pixels_.size()));
    lane.is_helper = !coverage.is_covered;
    lane.pixel = {pixel.x, pixel.y};

    for (size_t i = 0; i < program_.inputs.varyings.size(); ++i) {
      const Varying& input = program_.inputs.varyings[i];
      *lane[input.value] =
          Rasterize(primitive, coverage, input.value,
                    [&](const Primitive& source) { return VaryingAt(source, pixel, input, i); });
    }
    for (const BuiltInVariable& input : program_.inputs.built_ins) {
      for (uint32_t i = 0; i < input.value.count; ++i) {
        lane[input.value][i] =
            Rasterize(primitive, coverage, input.value, [&](const Primitive& source) {
              return BuiltInAt(source, pixel, input.kind, i, lane.is_helper, depth_);
            });
      }
    }
  }

  void WriteOutputs(Invocation& lane, const Primitive& primitive, Pixel pixel,
                    const Coverage& coverage) {
    Cell sample_mask = {1};
    for (const auto& [kind, value] : program_.outputs.built_ins) {
      if (kind == BuiltIn::SampleMask) sample_mask = *lane[value];
    }
    Cell is_drawn = {!lane.is_helper && (sample_mask.bits & 1)};
    if (is_drawn.bits != 0 && depth_.is_tested_after_shading()) {
      is_drawn = depth_.TestShaded(lane, DepthAt(primitive, pixel, coverage));
    }
    if (is_drawn.bits != 0) {
      ForEachAttachment(
          pixel, [&](Memory& memory, uint32_t texel, const Format& format, uint32_t location) {
            const Texel stored = Colour(lane, format, location);
            for (uint32_t i = 0; i < format.components; ++i) {
              memory.Poke(texel + ComponentOffset(format, i), ComponentSize(format), stored[i]);
            }
          });
    }
    if (!lane.is_fragile && sample_mask.doubts == 0 && is_drawn.doubts == 0) return;
    machine_.ordering().cause = lane.is_fragile ? lane.fragile_origin : OriginOf(sample_mask);
    DoubtPixel(pixel);
    machine_.ordering().cause = 0;
  }

  // As the format stores it. A channel that the shader has no output for is undefined.
  Texel Colour(const Invocation& lane, const Format& format, uint32_t location) const {
    Texel texel = {kPoisonCell, kPoisonCell, kPoisonCell, kPoisonCell};
    Value scalar = {.width = 32, .is_float = !HoldsIntegers(format)};
    for (const Varying& output : program_.outputs.varyings) {
      if (output.location != location || output.component >= texel.size()) continue;
      scalar = output.value;
      Cell& cell = texel[output.component] = *lane[scalar];
      if (output.is_relaxed) {
        cell = Relaxed(cell, scalar.is_float, ChannelFormat(format, 0).kind == Format::Kind::kSint);
      }
    }
    return EncodeTexel(texel, format, scalar);
  }

  void DoubtPixel(Pixel pixel) {
    depth_.Doubt(pixel.x, pixel.y);
    ForEachAttachment(pixel, [](Memory& memory, uint32_t texel, const Format& format, uint32_t) {
      const uint32_t size = ComponentSize(format);
      for (uint32_t offset = texel; offset < texel + format.size(); offset += size) {
        memory.Poke(offset, size, WithDoubts(memory.Peek(offset, size), kFragile));
      }
    });
  }

  template <typename Visit>
  void ForEachAttachment(Pixel pixel, const Visit& visit) {
    for (const Draw::ColorAttachment& attachment : draw_.attachments) {
      const Resource& picture = machine_.test_case().resources[attachment.resource];
      const Format& format = *picture.format;
      visit(machine_.resource(attachment.resource),
            (pixel.y * picture.width + pixel.x) * format.size(), format, attachment.location);
    }
  }

  const Draw& draw_;
  const Program& program_;
  Machine& machine_;
  const bool is_drivers_rasterizer_ = machine_.state().freedoms.rounds_in_rasterization;
  Stage stage_;
  FragmentDepth depth_;
  std::array<Invocation, kQuadSize> quad_;
  // Where each fragment that has run lay.
  std::vector<Pixel> pixels_;
};

}  // namespace

void RunDraw(const Draw& draw, const Program& vertex_program, const Program& fragment_program,
             Machine& machine) {
  FragmentStage fragments(draw, fragment_program, machine);
  machine.ordering().name_of = [&fragments](uint32_t agent) { return fragments.NameOf(agent); };
  const std::vector<Vertex> vertices =
      ShadeVertices(draw, vertex_program, fragment_program.inputs.varyings, machine);
  for (const Primitive& primitive : Assemble(draw.topology, vertices)) fragments.Shade(primitive);
}

}  // namespace morph::interpreter
