#include "execution/vulkan/manifests.h"

#include <dlfcn.h>
#include <vulkan/vulkan_core.h>

#include <filesystem>
#include <system_error>

#include "absl/status/status.h"

namespace morph::vulkan {

std::filesystem::path LavapipeBesideTheLoader() {
  Dl_info loader = {};
  dladdr(reinterpret_cast<void*>(&vkCreateInstance), &loader);
  return std::filesystem::path(loader.dli_fname).parent_path().parent_path() /
         "share/vulkan/icd.d/lvp_icd.x86_64.json";
}

absl::StatusOr<std::filesystem::path> FindSwiftShader(const std::filesystem::path& root) {
  // One that was installed as a driver comes before a browser's copy.
  for (const char* folder :
       {"usr/local/share/vulkan/icd.d", "usr/share/vulkan/icd.d", "usr/lib/chromium",
        "usr/lib64/chromium", "usr/lib/chromium-browser", "usr/lib64/chromium-browser",
        "opt/google/chrome", "snap/chromium/current/usr/lib/chromium-browser"}) {
    std::filesystem::path manifest = root / folder / "vk_swiftshader_icd.json";
    if (std::error_code ignored; exists(manifest, ignored)) return manifest;
  }
  return absl::NotFoundError(
      "SwiftShader is not installed. It comes with Chromium and Chrome, and on Debian with the "
      "package chromium-common. If your vk_swiftshader_icd.json is elsewhere, give it as "
      "vulkan:ICD_FILE");
}

}  // namespace morph::vulkan
