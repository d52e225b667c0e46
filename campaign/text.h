// Names and targets' output are untrusted, and must stay text wherever they are put.

#ifndef CAMPAIGN_TEXT_H_
#define CAMPAIGN_TEXT_H_

#include <cstdint>
#include <string>
#include <string_view>

namespace morph::campaign {

// UTF-8 with no colour codes, and no control characters but tabs and line feeds.
std::string Printable(std::string_view bytes);

// Any bytes, such as a path's, as UTF-8 that BytesOfStored turns back. Most text stays as it is.
std::string StoredText(std::string_view bytes);
std::string BytesOfStored(std::string_view text);

// "1 finding", "2 findings".
std::string Counted(uint64_t count, std::string_view noun);

// One word for a POSIX shell.
std::string ShellWord(std::string_view text);

// For an element's text, or an attribute in double quotes.
std::string Html(std::string_view text);

// A fenced block that the text cannot close.
std::string MarkdownBlock(std::string_view text, std::string_view language = "");

}  // namespace morph::campaign

#endif  // CAMPAIGN_TEXT_H_
