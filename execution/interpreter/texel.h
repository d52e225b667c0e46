// Between a shader's values and the texels of a format.

#ifndef EXECUTION_INTERPRETER_TEXEL_H_
#define EXECUTION_INTERPRETER_TEXEL_H_

#include <array>
#include <cstdint>

#include "execution/format.h"
#include "execution/interpreter/cell.h"
#include "execution/interpreter/program.h"
#include "execution/test_case.h"

namespace morph::interpreter {

// Red, green, blue and alpha.
using Texel = std::array<Cell, 4>;

// From the start of the texel, for a component that the format has.
inline uint32_t ComponentOffset(const Format& format, uint32_t component) {
  return *ChannelOffset(format, component);
}

// `scalar` gives the type of the shader's side, and a value of the wrong kind is undefined. The
// error of a stored component is in the units of its value.
Cell DecodeComponent(const Cell& stored, const Format& format, const Value& scalar);
Cell EncodeComponent(const Cell& value, const Format& format, const Value& scalar);
// For a component that the format lacks.
Cell DefaultComponent(uint32_t component, const Value& scalar);

// These take and give what is stored as the first `format.components` cells, in the order of
// ComponentOffset. A packed texel is one cell, whose error is in steps of each channel's last bit.
Texel DecodeTexel(const Texel& stored, const Format& format, const Value& scalar);
Texel EncodeTexel(const Texel& texel, const Format& format, const Value& scalar);

}  // namespace morph::interpreter

#endif  // EXECUTION_INTERPRETER_TEXEL_H_
