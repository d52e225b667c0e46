#include "passes/operations/sources.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace morph {
namespace {

Type Lanes(PassRun& run, Type scalar) {
  return VectorType(run, scalar, run.random().Between(2, 4));
}
Type PerhapsLanes(PassRun& run, Type scalar) {
  return run.random().Percent(25) ? Lanes(run, scalar) : scalar;
}
Type Word(PassRun& run, Operands /*chosen*/) { return IntType(run, 32, false); }
Type Words(PassRun& run, Operands chosen) { return PerhapsLanes(run, Word(run, chosen)); }
Type Floats(PassRun& run, Operands /*chosen*/) { return PerhapsLanes(run, FloatType(run, 32)); }
Type FloatVector(PassRun& run, Operands /*chosen*/) { return Lanes(run, FloatType(run, 32)); }
Type First(Operands chosen) { return chosen.front().type(); }

template <Type (*TypeOf)(Operands)>
constexpr Source kExactly = {[](Operands chosen, Type type) { return type == TypeOf(chosen); },
                             [](PassRun&, Operands chosen) { return TypeOf(chosen); }};

Type FirstsScalar(Operands chosen) {
  const Type type = First(chosen);
  return (type.Is(Op::OpTypeMatrix) ? type.component(0) : type).scalar();
}
Type FirstsColumn(Operands chosen) { return First(chosen).component(0); }

}  // namespace

namespace sources {

constinit const Source kInts = {[](Operands, Type type) { return type.scalar().is_int(); }, Words};
constinit const Source kUnsignedInts = {
    [](Operands, Type type) { return type.scalar().is_int() && !type.scalar().is_signed(); },
    Words};
constinit const Source kInts32 = {
    [](Operands, Type type) { return type.scalar().is_int() && type.scalar().width() == 32; },
    Words};
constinit const Source kFloats = {[](Operands, Type type) { return type.scalar().is_float(); },
                                  Floats};
constinit const Source kFloats32 = {
    [](Operands, Type type) { return type.scalar().is_float() && type.scalar().width() == 32; },
    Floats};
constinit const Source kBools = {
    [](Operands, Type type) { return type.scalar().is_bool(); },
    [](PassRun& run, Operands) { return PerhapsLanes(run, BoolType(run)); }};
constinit const Source kNumbers = {[](Operands, Type type) { return type.scalar().is_number(); },
                                   Words};
constinit const Source kValues = {[](Operands, Type type) { return type.scalar().is_scalar(); },
                                  Words};

constinit const Source kInt = {
    [](Operands, Type type) { return type.is_int() && type.width() == 32; }, Word};
constinit const Source kBool = {[](Operands, Type type) { return type.is_bool(); },
                                [](PassRun& run, Operands) { return BoolType(run); }};
constinit const Source kScalar = {[](Operands, Type type) { return type.is_scalar(); }, Word};

constinit const Source kVector = {[](Operands, Type type) { return type.is_vector(); },
                                  FloatVector};
constinit const Source kFloatVector = {
    [](Operands, Type type) { return type.is_vector() && type.scalar().is_float(); }, FloatVector};
constinit const Source kBoolVector = {
    [](Operands, Type type) { return type.is_vector() && type.scalar().is_bool(); },
    [](PassRun& run, Operands) { return Lanes(run, BoolType(run)); }};
constinit const Source kMatrix = {[](Operands, Type type) { return type.Is(Op::OpTypeMatrix); },
                                  [](PassRun& run, Operands chosen) {
                                    const Type column = FloatVector(run, chosen);
                                    return MatrixType(run, column, run.random().Between(2, 4));
                                  }};
constinit const Source kAggregate = {[](Operands, Type type) { return type.is_composite(); },
                                     [](PassRun& run, Operands chosen) {
                                       const Type element = Words(run, chosen);
                                       return ArrayType(run, element, run.random().Between(2, 5));
                                     }};
constinit const Source kPointerToArray = {
    [](Operands, Type type) {
      return type.pointee().is_composite() && !type.pointee().is_struct();
    },
    [](PassRun& run, Operands) { return run.module().type(0); }};

constinit const Source kSame = kExactly<First>;
constinit const Source kItsScalar = kExactly<FirstsScalar>;
constinit const Source kItsColumn = kExactly<FirstsColumn>;
constinit const Source kItsBools = {
    [](Operands chosen, Type type) {
      return type.scalar().is_bool() && LaneCount(type) == LaneCount(First(chosen));
    },
    [](PassRun& run, Operands chosen) { return ShapedLike(run, First(chosen), BoolType(run)); }};
constinit const Source kItsRow = {[](Operands chosen, Type type) {
                                    return type.scalar() == FirstsScalar(chosen) &&
                                           LaneCount(type) == First(chosen).component_count();
                                  },
                                  [](PassRun& run, Operands chosen) {
                                    return VectorType(run, FirstsScalar(chosen),
                                                      First(chosen).component_count());
                                  }};
constinit const Source kAlikeVector = {
    [](Operands chosen, Type type) {
      return type.is_vector() && type.scalar() == FirstsScalar(chosen);
    },
    [](PassRun& run, Operands chosen) { return Lanes(run, FirstsScalar(chosen)); }};
constinit const Source kItsPart = {
    [](Operands chosen, Type type) {
      return std::ranges::any_of(OfferedPaths(First(chosen)), [&](const auto& path) {
        return First(chosen).ComponentAt(path) == type;
      });
    },
    [](PassRun& run, Operands chosen) {
      return First(chosen).ComponentAt(run.random().Pick(OfferedPaths(First(chosen))));
    }};

}  // namespace sources

std::vector<SmallVector<uint32_t>> OfferedPaths(Type type) {
  constexpr size_t kMostLevels = 3;
  std::vector<SmallVector<uint32_t>> paths = {{}};
  for (size_t i = 0; i < paths.size() && paths[i].size() < kMostLevels; ++i) {
    const uint32_t count = type.ComponentAt(paths[i]).component_count();
    const std::array indices = {0u, count - 1, count / 2};
    for (uint32_t index : absl::MakeSpan(indices).subspan(0, count)) {
      paths.push_back(SmallVector<uint32_t>(paths[i]));
      paths.back().push_back(index);
    }
  }
  paths.erase(paths.begin());
  return paths;
}

}  // namespace morph
