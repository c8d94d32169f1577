#include "core/symbols/file_text.h"

#include <fstream>
#include <sstream>

namespace memlane::symbols {

std::optional<std::string> fileText(const std::filesystem::path& path) {
  if (std::error_code ignored; !is_regular_file(path, ignored)) return std::nullopt;
  const std::ifstream file(path, std::ios::binary);
  if (!file) return std::nullopt;
  std::ostringstream text;
  text << file.rdbuf();
  return std::move(text).str();
}

}  // namespace memlane::symbols
