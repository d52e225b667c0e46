#include "tools/console.h"

#include <ios>
#include <ostream>
#include <string_view>

#include "core/io/printable.h"

namespace morph {

std::streamsize Console::EscapingBuffer::xsputn(const char* bytes, std::streamsize count) {
  return target_ << EscapeControls(std::string_view(bytes, count)) ? count : 0;
}

int Console::EscapingBuffer::overflow(int byte) {
  const char text = traits_type::to_char_type(byte);
  return xsputn(&text, 1) == 1 ? byte : traits_type::eof();
}

int Console::EscapingBuffer::sync() { return target_.flush() ? 0 : -1; }

Console::Console(std::ostream& raw_out, std::ostream& raw_err, bool is_interactive)
    : out_buffer_(raw_out),
      err_buffer_(raw_err),
      out(&out_buffer_),
      err(&err_buffer_),
      is_interactive(is_interactive) {}

void Console::ShowStatus(std::string_view line) const {
  if (!is_interactive) return;
  err_buffer_.target() << "\r" << EscapeControls(line) << "\033[K" << std::flush;
}

}  // namespace morph
