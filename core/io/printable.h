// Shaders, scripts and compilers choose parts of our messages. Those parts must not control the
// terminal, nor pass for lines of our own.

#ifndef CORE_IO_PRINTABLE_H_
#define CORE_IO_PRINTABLE_H_

#include <string>
#include <string_view>

namespace morph {

// Spells as \xNN each byte that is not UTF-8, and each control character but tabs and line feeds.
std::string EscapeControls(std::string_view bytes);

// Indents each line but the first, unless it is indented already.
std::string IndentLaterLines(std::string_view message);

}  // namespace morph

#endif  // CORE_IO_PRINTABLE_H_
