// Ray queries, with generated answers. Whatever its acceleration structure, a ray meets one
// triangle at its start unless it points down, towards negative y. The triangle faces the ray, is
// not opaque, and belongs to an instance with no transform.

#include <cstdint>
#include <vector>

#include "execution/interpreter/instructions/families.h"
#include "execution/interpreter/instructions/pointers.h"

namespace morph::interpreter {
namespace {

// The cells of a query. The first holds the doubts about the whole traversal.
enum Part : uint32_t {
  kProgress,
  kIsCommitted,
  kFlags,
  kTMin,
  kOrigin,
  kDirection = kOrigin + 3,
  kMayHit = kDirection + 3
};
static_assert(kMayHit + 1 == kRayQueryCells);

enum Traversal : uint64_t { kStarted, kAtCandidate, kEnded };

constexpr FloatRules kSingleRules;

bool Has(const Cell& flags, spv::RayFlagsMask flag) {
  return flags.bits & static_cast<uint32_t>(flag);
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
  return query;
}

void Initialize(const Instruction& op, Invocation& self) {
  enum : uint32_t { kQuery, kScene, kRayFlags, kCullMask, kRayOrigin, kRayTMin, kRayDirection };
  const absl::Span<const Value> operands = op.details.In(self.program->operands);
  for (const Value& operand : operands) {
    for (const Cell& cell : absl::MakeSpan(self[operand], operand.count)) {
      if (cell.doubts & kUndefined) UndefinedValueDecides("a ray", cell);
    }
  }
  Cell* query = QueryAt(operands[kQuery], self);
  query[kFlags] = *self[operands[kRayFlags]];
  query[kTMin] = *self[operands[kRayTMin]];
  for (uint32_t i = 0; i < 3; ++i) {
    query[kOrigin + i] = self[operands[kRayOrigin]][i];
    query[kDirection + i] = self[operands[kRayDirection]][i];
  }
  using enum spv::RayFlagsMask;
  const Cell& flags = query[kFlags];
  const Cell& mask = *self[operands[kCullMask]];
  const Real rise = kSingleRules.Load(query[kDirection + 1]);
  const bool is_culled = (mask.bits & 0xFF) == 0 || Has(flags, SkipTrianglesKHR) ||
                         Has(flags, CullFrontFacingTrianglesKHR) ||
                         Has(flags, Has(flags, OpaqueKHR) ? CullOpaqueKHR : CullNoOpaqueKHR);
  query[kMayHit] = {!is_culled && rise.value >= 0};
  query[kIsCommitted] = {};
  query[kProgress] = Result(kStarted, BitDoubts(flags.doubts | mask.doubts) | ValueDoubts(rise) |
                                          kSingleRules.CompareDoubts(rise, {}));
}

void Proceed(const Instruction& op, Invocation& self) {
  Cell* query = StartedQuery(op, self);
  const bool meets = query[kProgress].bits == kStarted && query[kMayHit].bits;
  const bool is_opaque = Has(query[kFlags], spv::RayFlagsMask::OpaqueKHR);
  if (meets && is_opaque) query[kIsCommitted].bits = 1;
  query[kProgress].bits = meets && !is_opaque ? kAtCandidate : kEnded;
  *self[op.result] = Result(meets && !is_opaque, query[kProgress].doubts);
}

void Terminate(const Instruction& op, Invocation& self) {
  StartedQuery(op, self)[kMayHit].bits = 0;
}

void Confirm(const Instruction& op, Invocation& self) {
  Cell* query = StartedQuery(op, self);
  if (query[kProgress].bits != kAtCandidate) UndefinedBehaviour("there is no candidate to confirm");
  query[kIsCommitted].bits = 1;
}

// The literal is the first of the parts.
void GetOfRay(const Instruction& op, Invocation& self) {
  const Cell* query = StartedQuery(op, self);
  for (uint32_t i = 0; i < op.result.count; ++i) self[op.result][i] = query[op.literal + i];
}

// For the rest, the second operand says whether the committed intersection is meant.
void GetType(const Instruction& op, Invocation& self) {
  const Cell* query = StartedQuery(op, self);
  const bool is_committed = self[op.in[1]]->bits != 0;
  // A committed triangle is 1, while a candidate one is 0.
  *self[op.result] = Result(
      is_committed && query[kIsCommitted].bits,
      query[kProgress].doubts | PoisonIf(!is_committed && query[kProgress].bits != kAtCandidate));
}

Cell PartOfIntersection(Op opcode, const Cell* query, uint32_t i) {
  switch (opcode) {
    case Op::OpRayQueryGetIntersectionTKHR:
      return query[kTMin];
    case Op::OpRayQueryGetIntersectionObjectRayOriginKHR:
      return query[kOrigin + i];
    case Op::OpRayQueryGetIntersectionObjectRayDirectionKHR:
      return query[kDirection + i];
    case Op::OpRayQueryGetIntersectionBarycentricsKHR:
      return {FloatToBits(i == 0 ? 0.125 : 0.625, 32)};
    case Op::OpRayQueryGetIntersectionObjectToWorldKHR:
    case Op::OpRayQueryGetIntersectionWorldToObjectKHR:
      return {FloatToBits(i % 3 == i / 3, 32)};
    // The indices differ, so that one is not taken for another.
    case Op::OpRayQueryGetIntersectionFrontFaceKHR:
    case Op::OpRayQueryGetIntersectionInstanceIdKHR:
      return {1};
    case Op::OpRayQueryGetIntersectionInstanceCustomIndexKHR:
      return {2};
    case Op::OpRayQueryGetIntersectionPrimitiveIndexKHR:
      return {3};
    case Op::OpRayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR:
      return {4};
    default:
      return {0};
  }
}

// The literal is the opcode.
void GetOfIntersection(const Instruction& op, Invocation& self) {
  const Cell* query = StartedQuery(op, self);
  const bool exists = self[op.in[1]]->bits != 0 ? query[kIsCommitted].bits != 0
                                                : query[kProgress].bits == kAtCandidate;
  for (uint32_t i = 0; i < op.result.count; ++i) {
    self[op.result][i] =
        WithDoubts(exists ? PartOfIntersection(static_cast<Op>(op.literal), query, i) : kPoisonCell,
                   query[kProgress].doubts);
  }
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
      op.literal = static_cast<uint32_t>(operation.opcode);
      return GetOfIntersection;
    default:
      return nullptr;
  }
}

}  // namespace morph::interpreter
