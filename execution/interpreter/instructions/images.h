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
    return (first_texel + (at[2] * size[1] + at[1]) * size[0] + at[0]) * format.size();
  }
  uint32_t levels() const { return is_buffer ? 1 : binding.resource->levels; }
  uint32_t samples() const { return binding.resource->samples; }
  // Of the first level. One that the image lacks gives the last.
  Image AtLevel(uint64_t level) const;
  // As components of `scalar`'s type.
  Texel Read(const TexelIndex& at, const Value& scalar, const Invocation& self,
             bool is_private = false) const;

  const Binding& binding;
  Format format;
  bool is_buffer;
  bool is_volume;
  // These two are of one level, which is the first unless AtLevel has chosen another.
  TexelIndex size;
  uint32_t first_texel = 0;
};

// `operand` is an image, a sampled image or a pointer to an image. It halts for the kinds of image
// that we lack.
ImageShape ShapeOfImage(Inst operand);

// Those that are absent are empty.
struct ImageOperands {
  ImageOperands(Decoder& decoder, const Operation& operation, uint32_t position);

  // Or the sample, of a multisampled image.
  Value lod;
  Value bias;
  // Along x and along y.
  std::array<Value, 2> gradients;
  Value min_lod;
  Value offset;
  // One for each texel of a gather.
  Value offsets;
  bool is_private;
};

}  // namespace morph::interpreter

#endif  // EXECUTION_INTERPRETER_INSTRUCTIONS_IMAGES_H_
