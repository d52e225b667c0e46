#include "execution/vulkan/cooperative_matrices.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "execution/vulkan/result.h"

namespace morph::vulkan {
namespace {

using Properties = VkCooperativeMatrixPropertiesKHR;
using MatrixUse = spv::CooperativeMatrixUse;

struct Matrix {
  explicit Matrix(Type type)
      : component(type.operand(at::OpTypeCooperativeMatrixKHR::kComponentType).AsType()),
        scope(type.operand(at::OpTypeCooperativeMatrixKHR::kScope).ConstantBits()),
        rows(type.operand(at::OpTypeCooperativeMatrixKHR::kRows).ConstantBits()),
        columns(type.operand(at::OpTypeCooperativeMatrixKHR::kColumns).ConstantBits()),
        use(static_cast<MatrixUse>(
            type.operand(at::OpTypeCooperativeMatrixKHR::kUse).ConstantBits())) {}

  // A product says for itself which of its integers are signed.
  bool Holds(VkComponentTypeKHR kind) const {
    const int size = std::countr_zero(component.width() / 8);
    if (component.is_int()) {
      return kind == VK_COMPONENT_TYPE_SINT8_KHR + size ||
             kind == VK_COMPONENT_TYPE_UINT8_KHR + size;
    }
    if (component.is_float()) return kind == VK_COMPONENT_TYPE_FLOAT16_KHR + size - 1;
    const auto encoding = static_cast<spv::FPEncoding>(component.word(1));
    return kind == (encoding == spv::FPEncoding::BFloat16KHR ? VK_COMPONENT_TYPE_BFLOAT16_KHR
                    : encoding == spv::FPEncoding::Float8E4M3EXT
                        ? VK_COMPONENT_TYPE_FLOAT8_E4M3_EXT
                        : VK_COMPONENT_TYPE_FLOAT8_E5M2_EXT);
  }

  bool Is(const Properties& way, uint32_t its_rows, uint32_t its_columns,
          VkComponentTypeKHR kind) const {
    return scope == way.scope && rows == its_rows && columns == its_columns && Holds(kind);
  }

  bool Fits(const Properties& way) const {
    if (use == MatrixUse::MatrixAKHR) return Is(way, way.MSize, way.KSize, way.AType);
    if (use == MatrixUse::MatrixBKHR) return Is(way, way.KSize, way.NSize, way.BType);
    return Is(way, way.MSize, way.NSize, way.CType) ||
           Is(way, way.MSize, way.NSize, way.ResultType);
  }

  std::string Describe() const {
    return absl::StrCat(rows, " by ", columns, " ", component.is_int() ? "integers" : "floats",
                        " of ", component.width(), " bits");
  }

  Type component;
  uint32_t scope;
  uint32_t rows;
  uint32_t columns;
  MatrixUse use;
};

bool FitsProduct(Inst product, const Properties& way) {
  using Operands = spv::CooperativeMatrixOperandsMask;
  const uint32_t mask = product.word(at::OpCooperativeMatrixMulAddKHR::kC + 1);
  const auto has = [mask](Operands bit) { return (mask & static_cast<uint32_t>(bit)) != 0; };
  const auto fits = [&](Inst value, uint32_t rows, uint32_t columns, VkComponentTypeKHR kind,
                        Operands sign) {
    const bool is_signed =
        kind >= VK_COMPONENT_TYPE_SINT8_KHR && kind <= VK_COMPONENT_TYPE_SINT64_KHR;
    return Matrix(value.type()).Is(way, rows, columns, kind) && is_signed == has(sign);
  };
  return fits(product.operand(0), way.MSize, way.KSize, way.AType,
              Operands::MatrixASignedComponentsKHR) &&
         fits(product.operand(1), way.KSize, way.NSize, way.BType,
              Operands::MatrixBSignedComponentsKHR) &&
         fits(product.operand(2), way.MSize, way.NSize, way.CType,
              Operands::MatrixCSignedComponentsKHR) &&
         fits(product, way.MSize, way.NSize, way.ResultType,
              Operands::MatrixResultSignedComponentsKHR) &&
         (way.saturatingAccumulation == VK_TRUE) == has(Operands::SaturatingAccumulationKHR);
}

absl::StatusOr<std::vector<Properties>> PropertiesOf(const PhysicalDevice& device) {
  const auto get = reinterpret_cast<PFN_vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR>(
      vkGetInstanceProcAddr(device.instance, "vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR"));
  uint32_t count = 0;
  if (get == nullptr || get(device.handle, &count, nullptr) != VK_SUCCESS) count = 0;
  // NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization): the driver fills it in.
  std::vector<Properties> ways(count, {VK_STRUCTURE_TYPE_COOPERATIVE_MATRIX_PROPERTIES_KHR});
  if (count != 0) MORPH_VK_CALL(get, device.handle, &count, ways.data());
  return ways;
}

bool HasMatrices(const Module& module) {
  for (Inst inst : module.globals()) {
    if (inst.Is(Op::OpTypeCooperativeMatrixKHR)) return true;
  }
  return false;
}

}  // namespace

absl::Status CheckCooperativeMatrices(const PhysicalDevice& device,
                                      const ShaderInterface& interface) {
  const Module& module = *interface.module;
  if (!module.Has(spv::Capability::CooperativeMatrixKHR)) return absl::OkStatus();
  MORPH_ASSIGN_OR_RETURN(const std::vector<Properties> ways, PropertiesOf(device));
  const auto lacks = [](const auto&... parts) {
    return absl::UnimplementedError(absl::StrCat("the device lacks ", parts...));
  };
  for (Inst inst : module.instructions()) {
    if (inst.Is(Op::OpTypeCooperativeMatrixKHR)) {
      const Matrix matrix(inst.AsType());
      if (std::ranges::none_of(ways, [&](const Properties& way) { return matrix.Fits(way); })) {
        return lacks("cooperative matrices of ", matrix.Describe(), " for that use");
      }
      if (matrix.scope == VK_SCOPE_SUBGROUP_KHR &&
          interface.workgroup_size[0] % device.subgroups.subgroupSize != 0) {
        return lacks("cooperative matrices in workgroups whose rows are not whole subgroups");
      }
    } else if (inst.Is(Op::OpCooperativeMatrixMulAddKHR) &&
               std::ranges::none_of(ways,
                                    [&](const auto& way) { return FitsProduct(inst, way); })) {
      return lacks("a product of cooperative matrices of ",
                   Matrix(inst.operand(0).type()).Describe(), " and ",
                   Matrix(inst.operand(1).type()).Describe());
    }
  }
  if (device.version < VK_API_VERSION_1_3 && HasMatrices(module)) {
    return lacks("Vulkan 1.3, for the full subgroups of cooperative matrices");
  }
  return absl::OkStatus();
}

bool MustAskForFullSubgroups(const Job& job, const Shader& shader) {
  const Module& module = *job.interfaces[&shader - job.test_case.shaders.data()].module;
  return module.version() < Version(1, 6) && HasMatrices(module);
}

}  // namespace morph::vulkan
