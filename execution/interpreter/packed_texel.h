// Texels whose channels share a word. Memory keeps doubts for the word as a whole, so each channel
// takes on those of the worst.

#ifndef EXECUTION_INTERPRETER_PACKED_TEXEL_H_
#define EXECUTION_INTERPRETER_PACKED_TEXEL_H_

#include <cstdint>

#include "execution/interpreter/texel.h"

namespace morph::interpreter {

Cell Pack(const Texel& texel, const Format& format, const Value& scalar);
Cell UnpackChannel(const Cell& word, const Format& format, uint32_t channel, const Value& scalar);

}  // namespace morph::interpreter

#endif  // EXECUTION_INTERPRETER_PACKED_TEXEL_H_
