// What reading, writing and sampling an image have in common.
//
// A resource is a 2D image of one level. A shader that wants a 1D image, an array or a 3D image
// sees its one row, layer or slice.

#ifndef EXECUTION_INTERPRETER_INSTRUCTIONS_IMAGES_H_
#define EXECUTION_INTERPRETER_INSTRUCTIONS_IMAGES_H_

#include <cstdint>

#include "execution/interpreter/decoder.h"
#include "execution/interpreter/invocation.h"
#include "execution/interpreter/machine.h"
#include "execution/interpreter/texel.h"

namespace morph::interpreter {

struct Image {
  // `handle` is the image, or a pointer to it.
  Image(const Cell& handle, const Invocation& self);

  uint32_t OffsetOf(uint32_t x, uint32_t y) const { return (y * width + x) * format.size(); }
  // As components of `scalar`'s type.
  Texel Read(uint32_t x, uint32_t y, const Value& scalar, const Invocation& self) const;

  const Binding& binding;
  Format format;
  bool is_buffer;
  uint32_t width;
  uint32_t height;
};

// How many of a coordinate's components are spatial, and so not a layer. It halts for the kinds of
// image that we lack. `operand` is an image, a sampled image or a pointer to an image.
uint32_t DimensionsOf(Inst operand);

// The image operands that matter with one level and one sample. Those that are absent are empty.
struct ImageOperands {
  ImageOperands(Decoder& decoder, const Operation& operation, uint32_t position);

  Value lod;
  Value offset;
  // One for each texel of a gather.
  Value offsets;
};

}  // namespace morph::interpreter

#endif  // EXECUTION_INTERPRETER_INSTRUCTIONS_IMAGES_H_
