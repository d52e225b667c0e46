#include "campaign/groups/kinship.h"

#include <set>
#include <string>
#include <string_view>

#include "absl/strings/str_split.h"

namespace morph::campaign {
namespace {

struct RelatedOperations {
  std::string_view name;
  // Without "Op". An extended instruction has its number.
  std::string_view operations;
};

// clang-format off
constexpr RelatedOperations kRelated[] = {
    {"order", "ULessThan ULessThanEqual UGreaterThan UGreaterThanEqual SLessThan SLessThanEqual SGreaterThan SGreaterThanEqual"},
    {"equality", "IEqual INotEqual"},
    {"float-comparison", "FOrdEqual FUnordEqual FOrdNotEqual FUnordNotEqual FOrdLessThan FUnordLessThan FOrdGreaterThan "
                         "FUnordGreaterThan FOrdLessThanEqual FUnordLessThanEqual FOrdGreaterThanEqual FUnordGreaterThanEqual"},
    {"sum", "IAdd ISub"},
    {"float-sum", "FAdd FSub"},
    {"min-max", "ExtInst38 ExtInst39 ExtInst41 ExtInst42"},
    {"float-min-max", "ExtInst37 ExtInst40 ExtInst79 ExtInst80"},
    {"clamp", "ExtInst44 ExtInst45"},
    {"float-clamp", "ExtInst43 ExtInst81"},
    {"float-to-integer", "ConvertFToS ConvertFToU"},
    {"integer-to-float", "ConvertSToF ConvertUToF"},
    {"matrix-vector", "MatrixTimesVector VectorTimesMatrix"},
    {"specialized-ring", "SpecConstantOpIAdd SpecConstantOpISub SpecConstantOpIMul"},
    {"extract-field", "BitFieldSExtract BitFieldUExtract"},
    {"atomic-min-max", "AtomicSMin AtomicUMin AtomicSMax AtomicUMax"},
    {"atomic-sum", "AtomicIAdd AtomicISub AtomicIIncrement AtomicIDecrement"},
    {"atomic-bits", "AtomicAnd AtomicOr AtomicXor"},
    {"subgroup-arithmetic", "GroupNonUniformIAdd GroupNonUniformFAdd GroupNonUniformIMul GroupNonUniformFMul "
                            "GroupNonUniformBitwiseAnd GroupNonUniformBitwiseOr GroupNonUniformBitwiseXor "
                            "GroupNonUniformLogicalAnd GroupNonUniformLogicalOr GroupNonUniformLogicalXor"},
    {"subgroup-arithmetic", "GroupNonUniformSMin GroupNonUniformUMin GroupNonUniformFMin GroupNonUniformSMax "
                         "GroupNonUniformUMax GroupNonUniformFMax"},
    {"subgroup-shuffle", "GroupNonUniformShuffle GroupNonUniformShuffleXor GroupNonUniformShuffleUp GroupNonUniformShuffleDown "
                         "GroupNonUniformQuadBroadcast GroupNonUniformQuadSwap"},
    {"subgroup-broadcast", "GroupNonUniformBroadcast GroupNonUniformBroadcastFirst"},
};
// clang-format on

std::string KinOf(std::string_view operation) {
  operation = operation.substr(0, operation.find('.'));
  for (const RelatedOperations& related : kRelated) {
    for (std::string_view member : absl::StrSplit(related.operations, ' ')) {
      if (operation.starts_with("Op") && operation.substr(2) == member)
        return std::string(related.name);
    }
  }
  return std::string(operation);
}

}  // namespace

std::set<std::string> KinsOf(const proto::Finding& finding) {
  std::set<std::string> kins;
  for (const std::string& operation : finding.operations()) kins.insert(KinOf(operation));
  // A wrong range is the fault of what it is worked out for, and not of the test that it folds
  // away.
  for (const char* test : {"order", "min-max", "OpBitwiseAnd"}) {
    if (kins.size() < 2 || !finding.effects().empty() || kins.erase(test) == 0) continue;
    kins.insert("test");
    break;
  }
  for (const std::string& effect : finding.effects()) kins.insert("to:" + KinOf(effect));
  return kins;
}

}  // namespace morph::campaign
