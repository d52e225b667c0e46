#include "generator/features.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/substitute.h"
#include "core/ir/assembly.h"

namespace morph::generator {
namespace {

using spv::Capability;

struct Option {
  Capability capability;
  uint32_t percent;
  // It comes only with this one, which is earlier in the table.
  Capability needs = Capability::Shader;
  uint32_t least_version = Version(1, 0);
  // Before that version it needs the extension.
  uint32_t core_version = Version(1, 0);
  std::string_view extension = {};
};

// Optimisers switch whole passes off for some of these, which are therefore rare.
// clang-format off
constexpr Option kOptions[] = {
    {Capability::Int64, 65},
    {Capability::Int16, 55},
    {Capability::Int8, 50},
    {Capability::Float64, 55},
    {Capability::Float16, 50},
    {Capability::Int64Atomics, 50, Capability::Int64},
    {Capability::StorageBuffer16BitAccess, 60, Capability::Int16, Version(1, 3)},
    {Capability::StorageBuffer8BitAccess, 60, Capability::Int8, Version(1, 3), Version(1, 5), "SPV_KHR_8bit_storage"},
    {Capability::SignedZeroInfNanPreserve, 35, Capability::Shader, Version(1, 4)},
    {Capability::VariablePointersStorageBuffer, 20, Capability::Shader, Version(1, 3)},
    {Capability::VariablePointers, 60, Capability::VariablePointersStorageBuffer},
    {Capability::DotProduct, 30, Capability::Shader, Version(1, 6)},
    {Capability::DotProductInputAll, 100, Capability::DotProduct},
    {Capability::DotProductInput4x8BitPacked, 100, Capability::DotProduct},
    {Capability::DemoteToHelperInvocation, 100, Capability::Shader, Version(1, 6)},
    {Capability::GroupNonUniform, 75, Capability::Shader, Version(1, 3)},
    {Capability::GroupNonUniformVote, 100, Capability::GroupNonUniform},
    {Capability::GroupNonUniformArithmetic, 100, Capability::GroupNonUniform},
    {Capability::GroupNonUniformBallot, 100, Capability::GroupNonUniform},
    {Capability::GroupNonUniformShuffle, 100, Capability::GroupNonUniform},
    {Capability::GroupNonUniformShuffleRelative, 100, Capability::GroupNonUniform},
    {Capability::GroupNonUniformQuad, 100, Capability::GroupNonUniform},
    {Capability::GroupNonUniformClustered, 50, Capability::GroupNonUniform},
};
// clang-format on

bool IsWidth(Capability capability) {
  return capability == Capability::Int8 || capability == Capability::Int16 ||
         capability == Capability::Int64 || capability == Capability::Float16 ||
         capability == Capability::Float64;
}

bool SuitsShape(Capability capability, const Features& features) {
  if (capability == Capability::GroupNonUniform) return features.workgroup_size > 1;
  return capability != Capability::DemoteToHelperInvocation || !features.is_compute();
}

void DrawShape(Random& random, Features& features) {
  const uint32_t draw = random.Below(100);
  // A driver compiles the program again for each run.
  const bool is_for_driver = features.freedoms != Freedoms::OfOptimizer();
  if (draw < (is_for_driver ? 30 : 45)) {
    if (is_for_driver) features.rows = 2;
    return;
  }
  if (draw >= 90) {
    features.rows_are = Rows::kPixels;
    return;
  }
  features.rows_are = Rows::kInvocations;
  features.rows = 8;
  features.workgroup_size = random.Pick(std::array{1, 4, 4, 8, 8, 8, 8});
  if (features.workgroup_size != features.rows || random.Percent(60)) return;
  features.workgroup_height = random.Pick(std::array{2, 2, 4});
  features.workgroup_depth = random.Percent(30) ? 2 : 1;
}

std::string Preamble(const Features& features) {
  std::string capabilities = "OpCapability Shader\n", extensions;
  for (const Option& option : kOptions) {
    if (!features.Has(option.capability)) continue;
    absl::StrAppend(&capabilities, "OpCapability ", CapabilityToString(option.capability), "\n");
    if (features.version < option.core_version) {
      absl::StrAppend(&extensions, "OpExtension \"", option.extension, "\"\n");
    }
  }
  if (features.reconverges_maximally)
    extensions += "OpExtension \"SPV_KHR_maximal_reconvergence\"\n";
  std::string text = absl::StrCat(
      capabilities, extensions,
      "%glsl = OpExtInstImport \"GLSL.std.450\"\n OpMemoryModel Logical GLSL450\n OpEntryPoint ",
      features.is_compute() ? "GLCompute" : "Fragment", " %main \"main\"",
      features.is_compute() ? "" : " %color", features.version >= Version(1, 4) ? " %in %out" : "",
      "\n OpExecutionMode %main ",
      features.is_compute()
          ? absl::StrCat("LocalSize ", features.workgroup_width(), " ", features.workgroup_height,
                         " ", features.workgroup_depth, "\n")
          : "OriginUpperLeft\n");
  if (features.Has(Capability::SignedZeroInfNanPreserve)) {
    for (uint32_t width : features.float_widths) {
      absl::StrAppend(&text, "OpExecutionMode %main SignedZeroInfNanPreserve ", width, "\n");
    }
  }
  if (features.reconverges_maximally) text += "OpExecutionMode %main MaximallyReconvergesKHR\n";
  return text;
}

constexpr std::string_view kShader = R"(
  $0
  OpDecorate %slots ArrayStride $1
  OpDecorate %buffer $5
  OpMemberDecorate %buffer 0 Offset 0
  OpDecorate %in DescriptorSet 0
  OpDecorate %in Binding $2
  OpDecorate %in NonWritable
  OpDecorate %out DescriptorSet 0
  OpDecorate %out Binding $3
  %void = OpTypeVoid
  %function = OpTypeFunction %void
  %uint = OpTypeInt 32 0
  $4
  %buffer = OpTypeStruct %slots
  %pointer = OpTypePointer $6 %buffer
  %in = OpVariable %pointer $6
  %out = OpVariable %pointer $6
  %main = OpFunction %void None %function
  %entry = OpLabel
  $7
  OpReturn
  OpFunctionEnd
)";

constexpr std::string_view kColor = R"(
  %float = OpTypeFloat 32
  %vec4 = OpTypeVector %float 4
  %black = OpConstantNull %vec4
  %output = OpTypePointer Output %vec4
  %color = OpVariable %output Output
)";

}  // namespace

bool Features::Has(Capability capability) const {
  return capability == Capability::Shader || std::ranges::count(capabilities, capability) != 0;
}

std::vector<Capability> OptionalCapabilities() {
  std::vector<Capability> capabilities;
  for (const Option& option : kOptions) capabilities.push_back(option.capability);
  return capabilities;
}

Features DrawFeatures(Random& random, const Support& support) {
  Features features = {.version = Version(1, random.Pick(std::array{0, 0, 3, 3, 3, 4, 5, 5, 6, 6})),
                       .freedoms = support.freedoms};
  DrawShape(random, features);
  // Many devices and translators have nothing but 32-bit types.
  const bool is_plain = random.Percent(20);
  for (const Option& option : kOptions) {
    if (random.Percent(option.percent) && features.Has(option.needs) &&
        features.version >= option.least_version && SuitsShape(option.capability, features) &&
        !(is_plain && IsWidth(option.capability)) &&
        std::ranges::count(support.avoided, option.capability) == 0) {
      features.capabilities.push_back(option.capability);
    }
  }
  if (features.Has(Capability::Int8)) features.int_widths.push_back(8);
  if (features.Has(Capability::Int16)) features.int_widths.push_back(16);
  if (features.Has(Capability::Int64)) features.int_widths.push_back(64);
  if (features.Has(Capability::Float16)) features.float_widths.push_back(16);
  if (features.Has(Capability::Float64)) features.float_widths.push_back(64);
  features.reconverges_maximally = random.Percent(60) &&
                                   features.Has(Capability::GroupNonUniform) &&
                                   !features.freedoms.arranges_subgroups;
  features.variables_percent = random.Pick(std::array{0, 0, 30, 50, 100});
  features.temporaries_percent = random.Pick(std::array{0, 0, 10, 30});
  features.functions_percent = random.Pick(std::array{0, 0, 0, 10, 50});
  return features;
}

std::vector<uint32_t> EmptyShader(const Features& features) {
  std::string head = Preamble(features);
  std::string types = "%slots = OpTypeRuntimeArray %uint";
  uint32_t stride = 4;
  if (features.rows_are != Rows::kRuns) {
    stride *= features.rows;
    head += "OpDecorate %slot ArrayStride 4\n";
    types = absl::StrCat("%rows = OpConstant %uint ", features.rows,
                         "\n %slot = OpTypeArray %uint %rows \n %slots = OpTypeRuntimeArray %slot");
  }
  if (!features.is_compute()) {
    head += "OpDecorate %color Location 0\n";
    types += kColor;
  }
  const bool is_old = features.version < Version(1, 3);
  return Assemble(absl::Substitute(kShader, head, stride, kInputBinding, kOutputBinding, types,
                                   is_old ? "BufferBlock" : "Block",
                                   is_old ? "Uniform" : "StorageBuffer",
                                   features.is_compute() ? "" : "OpStore %color %black"),
                  features.version)
      .value();
}

}  // namespace morph::generator
