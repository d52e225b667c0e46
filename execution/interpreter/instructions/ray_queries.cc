// Ray queries, against the scene of execution/scene.h. Vulkan, "Ray Traversal".
//
// All intersections are found when a query starts. We then offer the candidates nearest first, and
// commit the nearest opaque hit last. A driver may take them in any order, so a query is fragile if
// another order would offer other candidates.

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <optional>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "execution/interpreter/instructions/families.h"
#include "execution/interpreter/instructions/pointers.h"
#include "execution/interpreter/intersections.h"

namespace morph::interpreter {
namespace {

using Flags = spv::RayFlagsMask;

// The cells of a query. The first holds the doubts about the whole traversal.
enum Part : uint32_t {
  kProgress,
  // A bit for each of Primitives() that is still to be offered.
  kWaiting,
  // Each of these is 0, or one more than an index into Primitives(). It is fragile if a driver may
  // have another triangle there.
  kCandidate,
  kCommitted,
  kNearestOpaque,
  kFlags,
  kTMin,
  kTMax,
  kOrigin,
  kDirection = kOrigin + 3,
};
static_assert(kDirection + 3 == kRayQueryCells);

enum Progress : uint64_t { kStarted, kAtCandidate, kTerminatedAtCandidate, kTerminated, kEnded };

constexpr FloatRules kSingleRules;
// What testing one triangle costs, in the budget's items.
constexpr uint32_t kWorkPerTriangle = 64;

int CountOf(const Cell& flags, Flags mask) {
  return std::popcount(flags.bits & static_cast<uint32_t>(mask));
}
bool Has(const Cell& flags, Flags flag) { return CountOf(flags, flag) != 0; }

// Unlike an operand of arithmetic, the end of a ray may be infinite.
Real RealOf(const Cell& cell) { return {FloatFromBits(cell.bits, 32), cell.error}; }

Ray RayOf(const Cell* query) {
  Ray ray = {.t_min = RealOf(query[kTMin]), .t_max = RealOf(query[kTMax])};
  for (uint32_t i = 0; i < 3; ++i) {
    ray.origin[i] = RealOf(query[kOrigin + i]);
    ray.direction[i] = RealOf(query[kDirection + i]);
  }
  return ray;
}

Intersection IntersectionWith(const Cell* query, uint64_t number) {
  const Primitive& primitive = Primitives()[number - 1];
  return Intersect(InObjectSpace(RayOf(query), primitive.instance()), primitive)
      .value_or(Intersection());
}

Cell* QueryAt(const Value& operand, const Invocation& self) {
  const Cell& pointer = *self[operand];
  if (pointer.doubts == kFragile) Unsupported("a fragile choice among ray queries");
  return self.cells + SlotAt(pointer, kRayQueryCells, self);
}

Cell* StartedQuery(const Instruction& op, const Invocation& self) {
  Cell* query = QueryAt(op.in[0], self);
  if (query[kProgress].doubts & kUndefined)
    UndefinedBehaviour("a ray query that is not initialised");
  // What is defined here may not be so for a driver.
  if (query[kProgress].doubts != 0) self.stage->machine().state().took_fragile_branch = true;
  return query;
}

void RequireCandidate(const Cell* query) {
  if (query[kProgress].bits != kAtCandidate && query[kProgress].bits != kTerminatedAtCandidate) {
    UndefinedBehaviour("a ray query has no candidate");
  }
}

// Gives kFragile if a driver's ray may be invalid.
Doubts RequireValidRay(const Ray& ray, const Cell& flags) {
  using enum spv::RayFlagsMask;
  if (flags.bits >= static_cast<uint32_t>(ForceOpacityMicromap2StateEXT)) {
    UndefinedBehaviour("a ray with unknown flags");
  }
  if (CountOf(flags, SkipTrianglesKHR | SkipAABBsKHR) > 1 ||
      CountOf(flags, SkipTrianglesKHR | CullBackFacingTrianglesKHR | CullFrontFacingTrianglesKHR) >
          1 ||
      CountOf(flags, OpaqueKHR | NoOpaqueKHR | CullOpaqueKHR | CullNoOpaqueKHR) > 1) {
    UndefinedBehaviour("a ray with flags that exclude one another");
  }
  for (uint32_t i = 0; i < 3; ++i) {
    if (!std::isfinite(ray.origin[i].value) || !std::isfinite(ray.direction[i].value)) {
      UndefinedBehaviour("a ray whose origin or direction is not finite");
    }
  }
  if (!(ray.t_min.value >= 0 && ray.t_min.value <= ray.t_max.value)) {
    UndefinedBehaviour("a ray that does not have 0 <= Tmin <= Tmax");
  }
  return FragileIf(ray.t_min.lowest() < 0 || ray.t_min.highest() > ray.t_max.lowest());
}

struct CandidateHit : Intersection {
  uint32_t number;
  bool is_opaque;
};
using CandidateHits = absl::InlinedVector<CandidateHit, 4>;

// What any driver may meet and not cull, nearest first.
CandidateHits Meet(const Ray& ray, const Cell& flags, uint64_t cull_mask) {
  using enum spv::RayFlagsMask;
  CandidateHits hits;
  if (Has(flags, SkipTrianglesKHR)) return hits;
  Ray local;
  for (uint32_t number = 0; const Primitive& primitive : Primitives()) {
    ++number;
    const scene::Instance& instance = primitive.instance();
    if (primitive.geometry_index == 0 && primitive.index == 0) local = InObjectSpace(ray, instance);
    const bool is_opaque =
        Has(flags, OpaqueKHR) ||
        (!Has(flags, NoOpaqueKHR) && (instance.forces_opaque || primitive.geometry().is_opaque));
    if ((instance.mask & cull_mask) == 0 ||
        Has(flags, is_opaque ? CullOpaqueKHR : CullNoOpaqueKHR)) {
      continue;
    }
    const std::optional<Intersection> found = Intersect(local, primitive);
    if (!found) continue;
    const bool is_culled =
        Has(flags, found->is_front_face ? CullFrontFacingTrianglesKHR : CullBackFacingTrianglesKHR);
    // A ray that runs along a triangle may see either face.
    if (!is_culled || std::isinf(found->t.error)) hits.push_back({*found, number, is_opaque});
  }
  std::ranges::stable_sort(hits, {}, [](const CandidateHit& one) { return one.t.value; });
  return hits;
}

// Fills in what the query is to offer and commit. Gives kFragile if a driver may offer something
// else, or differ on whether it hits.
Doubts Plan(const CandidateHits& hits, bool is_any_order, Cell* query) {
  const bool takes_any_hit = is_any_order && Has(query[kFlags], Flags::TerminateOnFirstHitKHR);
  const auto wall = std::ranges::find_if(
      hits, [](const CandidateHit& one) { return one.is_hit && one.is_opaque; });
  const bool has_wall = wall != hits.end();
  query[kNearestOpaque] = {has_wall ? wall->number : 0};
  query[kWaiting] = {};
  bool is_fragile = has_wall && !wall->is_certain;
  uint32_t candidates = 0;
  for (auto one = hits.begin(); one != hits.end(); ++one) {
    if (one == wall) continue;
    const bool is_behind = has_wall && one->t.lowest() > wall->t.highest();
    const bool is_before = !has_wall || one->t.highest() < wall->t.lowest();
    if (one->is_opaque) {
      is_fragile |= !has_wall;
      query[kNearestOpaque].doubts |= FragileIf(!is_behind || takes_any_hit);
      continue;
    }
    if (one->is_hit && one < wall) query[kWaiting].bits |= uint64_t{1} << (one->number - 1);
    if (is_behind && !is_any_order) continue;
    ++candidates;
    is_fragile |= !one->is_certain || !is_before || (takes_any_hit && has_wall);
  }
  // An opaque hit that only some drivers find may hide a candidate from those.
  is_fragile |= candidates != 0 && query[kNearestOpaque].doubts != 0;
  return FragileIf(is_fragile || (is_any_order && candidates > 1));
}

void Initialize(const Instruction& op, Invocation& self) {
  enum : uint32_t { kQuery, kScene, kRayFlags, kCullMask, kFrom, kRayTMin, kTowards, kRayTMax };
  const absl::Span<const Value> operands = op.details.In(self.program->operands);
  Doubts doubts = 0;
  for (const Value& operand : operands.subspan(kScene)) {
    for (const Cell& cell : absl::MakeSpan(self[operand], operand.count)) {
      if (cell.doubts & kUndefined) UndefinedValueDecides("a ray", cell);
      // All acceleration structures are alike.
      if (&operand == &operands[kScene]) continue;
      doubts |= operand.is_float ? ValueDoubts(cell.doubts) : BitDoubts(cell.doubts);
    }
  }
  Cell* query = QueryAt(operands[kQuery], self);
  query[kFlags] = *self[operands[kRayFlags]];
  query[kTMin] = *self[operands[kRayTMin]];
  query[kTMax] = *self[operands[kRayTMax]];
  std::copy_n(self[operands[kFrom]], 3, query + kOrigin);
  std::copy_n(self[operands[kTowards]], 3, query + kDirection);
  const Ray ray = RayOf(query);
  doubts |= RequireValidRay(ray, query[kFlags]);
  RunState& state = self.stage->machine().state();
  state.took_fragile_branch |= doubts != 0;
  doubts |= Plan(Meet(ray, query[kFlags], self[operands[kCullMask]]->bits),
                 IsDriver(state.freedoms), query);
  query[kCandidate] = query[kCommitted] = {};
  query[kProgress] = WithOrigin(Result(kStarted, doubts), self.stage->machine().ordering().cause);
  self.budget->Work(kWorkPerTriangle * Primitives().size());
}

// With the doubts about the whole traversal.
Cell Answer(const Cell* query, const Cell& cell) {
  return WithOrigin(WithDoubts(cell, query[kProgress].doubts), OriginOf(query[kProgress]));
}

// 0 if none is left.
uint64_t TakeNearestCandidate(Cell* query) {
  uint64_t nearest = 0;
  for (uint64_t rest = query[kWaiting].bits; rest != 0; rest &= rest - 1) {
    const uint64_t number = std::countr_zero(rest) + 1;
    if (nearest == 0 ||
        IntersectionWith(query, number).t.value < IntersectionWith(query, nearest).t.value) {
      nearest = number;
    }
  }
  if (nearest != 0) query[kWaiting].bits &= ~(uint64_t{1} << (nearest - 1));
  return nearest;
}

void Proceed(const Instruction& op, Invocation& self) {
  Cell* query = StartedQuery(op, self);
  uint64_t& progress = query[kProgress].bits;
  if (progress == kEnded) UndefinedBehaviour("a ray query proceeds after it has ended");
  // Whatever we have yet to offer lies behind a hit that is confirmed.
  const bool is_settled = progress >= kTerminatedAtCandidate || query[kCommitted].bits != 0;
  query[kCandidate].bits = is_settled ? 0 : TakeNearestCandidate(query);
  if (!is_settled && query[kCandidate].bits == 0) query[kCommitted] = query[kNearestOpaque];
  progress = query[kCandidate].bits != 0 ? kAtCandidate : kEnded;
  *self[op.result] = Answer(query, {progress == kAtCandidate});
}

void Terminate(const Instruction& op, Invocation& self) {
  uint64_t& progress = StartedQuery(op, self)[kProgress].bits;
  if (progress == kEnded) UndefinedBehaviour("a ray query is terminated after it has ended");
  if (progress == kAtCandidate) progress = kTerminatedAtCandidate;
  if (progress == kStarted) progress = kTerminated;
}

void Confirm(const Instruction& op, Invocation& self) {
  Cell* query = StartedQuery(op, self);
  RequireCandidate(query);
  // Vulkan does not say whether a hit still counts once traversal is terminated.
  query[kProgress].doubts |= FragileIf(query[kProgress].bits == kTerminatedAtCandidate);
  query[kCommitted].bits = query[kCandidate].bits;
}

void NeedsBox(const Instruction& op, Invocation& self) {
  RequireCandidate(StartedQuery(op, self));
  UndefinedBehaviour("a ray query's candidate is not a box");
}

// The literal is the first of the parts.
void GetOfRay(const Instruction& op, Invocation& self) {
  const Cell* query = StartedQuery(op, self);
  for (uint32_t i = 0; i < op.result.count; ++i) {
    const Cell& given = query[op.literal + i];
    self[op.result][i] = op.result.is_float ? kSingleRules.Store(kSingleRules.Load(given)) : given;
  }
}

// For the rest, the second operand says whether the committed intersection is meant.
bool MeansCommitted(const Instruction& op, const Invocation& self) {
  return self[op.in[1]]->bits != 0;
}

// Whether a driver may have committed an opaque hit that we have not come to.
bool MayBeAhead(const Cell* query, const Invocation& self) {
  return query[kProgress].bits != kStarted && query[kCommitted].bits == 0 &&
         query[kNearestOpaque].bits != 0 && IsDriver(self.stage->machine().state().freedoms);
}

void GetType(const Instruction& op, Invocation& self) {
  const Cell* query = StartedQuery(op, self);
  if (!MeansCommitted(op, self)) {
    RequireCandidate(query);
    constexpr auto kTriangle =
        spv::RayQueryCandidateIntersectionType::RayQueryCandidateIntersectionTriangleKHR;
    *self[op.result] = Answer(query, {static_cast<uint64_t>(kTriangle)});
    return;
  }
  using enum spv::RayQueryCommittedIntersectionType;
  const auto type = query[kCommitted].bits != 0 ? RayQueryCommittedIntersectionTriangleKHR
                                                : RayQueryCommittedIntersectionNoneKHR;
  *self[op.result] =
      Answer(query, Result(static_cast<uint64_t>(type), FragileIf(MayBeAhead(query, self))));
}

Cell FloatCell(const Real& x) { return kSingleRules.Store(kSingleRules.Round(x)); }

Cell PartOfIntersection(Op opcode, const Cell* query, uint64_t number, uint32_t i) {
  const Primitive& primitive = Primitives()[number - 1];
  const scene::Instance& instance = primitive.instance();
  switch (opcode) {
    case Op::OpRayQueryGetIntersectionTKHR:
      return FloatCell(IntersectionWith(query, number).t);
    case Op::OpRayQueryGetIntersectionBarycentricsKHR:
      return FloatCell(IntersectionWith(query, number).barycentrics[i]);
    case Op::OpRayQueryGetIntersectionFrontFaceKHR:
      return {IntersectionWith(query, number).is_front_face};
    case Op::OpRayQueryGetIntersectionObjectRayOriginKHR:
      return FloatCell(InObjectSpace(RayOf(query), instance).origin[i]);
    case Op::OpRayQueryGetIntersectionObjectRayDirectionKHR:
      return FloatCell(InObjectSpace(RayOf(query), instance).direction[i]);
    case Op::OpRayQueryGetIntersectionObjectToWorldKHR:
      return FloatCell(ObjectToWorld(instance, i % 3, i / 3));
    case Op::OpRayQueryGetIntersectionWorldToObjectKHR:
      return FloatCell(WorldToObject(instance, i % 3, i / 3));
    case Op::OpRayQueryGetIntersectionTriangleVertexPositionsKHR:
      // A driver may keep a corner and two edges.
      return FloatCell({primitive.triangle()[i / 3][i % 3], 0x1p-22});
    case Op::OpRayQueryGetIntersectionInstanceIdKHR:
      return {primitive.instance_index};
    case Op::OpRayQueryGetIntersectionInstanceCustomIndexKHR:
      return {instance.custom_index};
    case Op::OpRayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR:
      return {instance.record_offset};
    case Op::OpRayQueryGetIntersectionGeometryIndexKHR:
      return {primitive.geometry_index};
    default:
      return {primitive.index};
  }
}

// The literal is the opcode.
void GetOfIntersection(const Instruction& op, Invocation& self) {
  const Cell* query = StartedQuery(op, self);
  if (!MeansCommitted(op, self)) RequireCandidate(query);
  const Cell& which = query[MeansCommitted(op, self) ? kCommitted : kCandidate];
  if (which.bits == 0) UndefinedBehaviour("a ray query has no committed intersection");
  for (uint32_t i = 0; i < op.result.count; ++i) {
    const Cell part = PartOfIntersection(static_cast<Op>(op.literal), query, which.bits, i);
    self[op.result][i] = Answer(query, WithDoubts(part, which.doubts));
  }
  self.budget->Work(uint64_t{kWorkPerTriangle} * op.result.count);
}

}  // namespace

Handler DecodeRayQuery(Decoder& decoder, const Operation& operation, Instruction& op) {
  const auto of_ray = [&](Part part) {
    op.literal = part;
    return GetOfRay;
  };
  switch (operation.opcode) {
    case Op::OpRayQueryInitializeKHR: {
      std::vector<Value> operands(operation.word_count());
      for (uint32_t i = 0; i < operands.size(); ++i) {
        operands[i] = decoder.ValueOf(operation.operand(i));
      }
      op.details = Append(decoder.program().operands, operands);
      return Initialize;
    }
    case Op::OpRayQueryProceedKHR:
      return Proceed;
    case Op::OpRayQueryTerminateKHR:
      return Terminate;
    case Op::OpRayQueryConfirmIntersectionKHR:
      return Confirm;
    case Op::OpRayQueryGenerateIntersectionKHR:
    case Op::OpRayQueryGetIntersectionCandidateAABBOpaqueKHR:
      return NeedsBox;
    case Op::OpRayQueryGetRayFlagsKHR:
      return of_ray(kFlags);
    case Op::OpRayQueryGetRayTMinKHR:
      return of_ray(kTMin);
    case Op::OpRayQueryGetWorldRayOriginKHR:
      return of_ray(kOrigin);
    case Op::OpRayQueryGetWorldRayDirectionKHR:
      return of_ray(kDirection);
    case Op::OpRayQueryGetIntersectionTypeKHR:
      return GetType;
    case Op::OpRayQueryGetIntersectionTKHR:
    case Op::OpRayQueryGetIntersectionInstanceCustomIndexKHR:
    case Op::OpRayQueryGetIntersectionInstanceIdKHR:
    case Op::OpRayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR:
    case Op::OpRayQueryGetIntersectionGeometryIndexKHR:
    case Op::OpRayQueryGetIntersectionPrimitiveIndexKHR:
    case Op::OpRayQueryGetIntersectionBarycentricsKHR:
    case Op::OpRayQueryGetIntersectionFrontFaceKHR:
    case Op::OpRayQueryGetIntersectionObjectRayDirectionKHR:
    case Op::OpRayQueryGetIntersectionObjectRayOriginKHR:
    case Op::OpRayQueryGetIntersectionObjectToWorldKHR:
    case Op::OpRayQueryGetIntersectionWorldToObjectKHR:
    case Op::OpRayQueryGetIntersectionTriangleVertexPositionsKHR:
      op.literal = static_cast<uint32_t>(operation.opcode);
      return GetOfIntersection;
    default:
      return nullptr;
  }
}

}  // namespace morph::interpreter
