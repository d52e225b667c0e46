// Pieces of a script for a POSIX shell, in which no text of a user or a target becomes code.

#ifndef CAMPAIGN_REPORT_SHELL_H_
#define CAMPAIGN_REPORT_SHELL_H_

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace morph::campaign {

// Commands that write the file, as a here-document. It is packed if it is long or not plain text.
std::string WriteFileCommand(std::string_view name, std::string_view bytes);
// Whether that leaves it readable.
bool IsWrittenAsText(std::string_view bytes);

// The command, ended after so many seconds with the exit code 124.
std::string WithTimeout(const std::string& command, uint32_t seconds);

// A command that was typed in `directory`, for use in another folder, which holds `files`. It stays
// as it is unless it seems to name something by a relative path.
std::string Relocated(const std::string& command, const std::filesystem::path& directory,
                      const std::vector<std::string>& files);

}  // namespace morph::campaign

#endif  // CAMPAIGN_REPORT_SHELL_H_
