#ifndef TOOLS_CONSOLE_H_
#define TOOLS_CONSOLE_H_

#include <ios>
#include <ostream>
#include <streambuf>
#include <string_view>

namespace morph {

// Where a program prints. Control characters that are written to `out` or `err` come out escaped.
class Console {
 private:
  class EscapingBuffer final : public std::streambuf {
   public:
    explicit EscapingBuffer(std::ostream& target) : target_(target) {}
    std::ostream& target() const { return target_; }

   private:
    std::streamsize xsputn(const char* bytes, std::streamsize count) override;
    int overflow(int byte) override;
    int sync() override;

    std::ostream& target_;
  };

  EscapingBuffer out_buffer_, err_buffer_;

 public:
  Console(std::ostream& raw_out, std::ostream& raw_err, bool is_interactive = false);

  // Replaces the last line of status. It is shown only on a terminal, and an empty one clears it.
  void ShowStatus(std::string_view line) const;

  mutable std::ostream out;
  mutable std::ostream err;
  // Whether `err` is a terminal.
  const bool is_interactive;
};

}  // namespace morph

#endif  // TOOLS_CONSOLE_H_
