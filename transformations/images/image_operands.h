#ifndef TRANSFORMATIONS_IMAGES_IMAGE_OPERANDS_H_
#define TRANSFORMATIONS_IMAGES_IMAGE_OPERANDS_H_

#include <cstdint>

#include "core/plugin.h"

namespace morph {

// A sample with an implicit level of detail, a gather or a fetch.
struct ImageAccess {
  // Takes any instruction.
  explicit ImageAccess(Inst inst);

  bool Has(spv::ImageOperandsMask any_of) const {
    return (inst.word(mask_position) & static_cast<uint32_t>(any_of)) != 0;
  }
  // How many components an offset has, or 0 if there can be none.
  uint32_t OffsetSize() const;
  // The flag is Bias or ConstOffset.
  void Add(Context& context, spv::ImageOperandsMask flag, Id operand) const;

  Inst inst;
  // 0 unless it is such an access, to an image of one sample.
  uint32_t mask_position = 0;
  bool has_implicit_level = false;
  spv::Dim dimension = spv::Dim::Max;
};

}  // namespace morph

#endif  // TRANSFORMATIONS_IMAGES_IMAGE_OPERANDS_H_
