// What a shader's code does with an image or a sampler.

#ifndef EXECUTION_IMAGE_USE_H_
#define EXECUTION_IMAGE_USE_H_

#include "execution/shader_interface.h"

namespace morph {

// Each says what some instruction may do with it.
struct ImageUse {
  bool depends_on_levels() const { return needs_levels || names_level || steers_level; }

  bool samples_with_comparison = false;
  bool samples_without_comparison = false;
  // It fetches from a level that may not be the first, or asks for its size. That is undefined
  // unless the image has the level.
  bool needs_levels = false;
  // It samples such a level, or asks how many there are.
  bool names_level = false;
  // It gives a bias, gradients or a least level, or asks which level the derivatives choose.
  bool steers_level = false;
};

// Through every variable that shares the binding.
ImageUse UseOf(const ShaderInterface& interface, const Binding& binding);

}  // namespace morph

#endif  // EXECUTION_IMAGE_USE_H_
