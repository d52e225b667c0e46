// What reading, writing and sampling an image have in common.

#ifndef EXECUTION_INTERPRETER_INSTRUCTIONS_IMAGES_H_
#define EXECUTION_INTERPRETER_INSTRUCTIONS_IMAGES_H_

#include <array>
#include <cstdint>

#include "execution/interpreter/decoder.h"
#include "execution/interpreter/invocation.h"
#include "execution/interpreter/machine.h"
#include "execution/interpreter/texel.h"

namespace morph::interpreter {

// A column, a row, and a slice, layer or face.
using TexelIndex = std::array<uint32_t, 3>;

inline constexpr uint32_t kCubeFaces = 6;

struct Image {
  // `handle` is the image, or a pointer to it.
  Image(const Cell& handle, ImageShape shape, const Invocation& self);

  uint32_t OffsetOf(const TexelIndex& at) const {
    return ((at[2] * size[1] + at[1]) * size[0] + at[0]) * format.size();
  }
  // As components of `scalar`'s type.
  Texel Read(const TexelIndex& at, const Value& scalar, const Invocation& self,
             bool is_private = false) const;

  const Binding& binding;
  Format format;
  bool is_buffer;
  TexelIndex size;
};

// `operand` is an image, a sampled image or a pointer to an image. It halts for the kinds of image
// that we lack.
ImageShape ShapeOfImage(Inst operand);

// The image operands that matter with one level. Those that are absent are empty.
struct ImageOperands {
  ImageOperands(Decoder& decoder, const Operation& operation, uint32_t position);

  // Or the sample, of a multisampled image.
  Value lod;
  Value offset;
  // One for each texel of a gather.
  Value offsets;
  bool is_private;
};

}  // namespace morph::interpreter

#endif  // EXECUTION_INTERPRETER_INSTRUCTIONS_IMAGES_H_
