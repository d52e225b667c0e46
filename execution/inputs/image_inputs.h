// Fits generated images and samplers to what the shader does with them.

#ifndef EXECUTION_INPUTS_IMAGE_INPUTS_H_
#define EXECUTION_INPUTS_IMAGE_INPUTS_H_

#include "execution/image_use.h"
#include "execution/inputs/style.h"
#include "execution/inputs/tame_values.h"
#include "execution/shader_interface.h"
#include "execution/test_case.h"

namespace morph {

class ImageInputs {
 public:
  ImageInputs(const ShaderInterface& interface, const InputStyle& style);

  Sampler SamplerFor(const Binding& binding) const;

  // Gives an image that has its format and extent any depth format or mip levels that it needs.
  void Adapt(const Binding& binding, Resource& image) const;

  // Sets each texel of an image or a texel buffer, whose bytes have their size.
  void Fill(const Binding& binding, bool is_sampled, TameValues& values, Resource& image) const;

 private:
  const ShaderInterface& interface_;
  const InputStyle& style_;
  // Vulkan lets a sampler serve comparisons or other instructions, but not both. A shader that
  // mixes them gets colour images, which only the interpreter compares.
  bool can_compare_ = true;
};

}  // namespace morph

#endif  // EXECUTION_INPUTS_IMAGE_INPUTS_H_
