#include "core/report/text.h"

namespace memlane::report {

std::string_view nameOf(rules::Severity severity) {
  if (severity == rules::Severity::Error) return "error";
  return severity == rules::Severity::Warning ? "warning" : "note";
}

std::string_view nameOf(trace::DeviceKind device) { return device == trace::DeviceKind::Gpu ? "gpu" : "emulated"; }

const std::string& fileOf(const replay::History& history, trace::Location location) {
  const std::string& path = history.source(location.source).path;
  return path.empty() ? history.run().program : path;
}

std::string place(const replay::History& history, trace::Location location) {
  const std::string& file = fileOf(history, location);
  return location.line == 0 ? file : file + ":" + std::to_string(location.line);
}

trace::Location locate(const trace::Source& source, std::size_t offset) {
  trace::Location location{source.id, 1, 1};
  for (const char byte : std::string_view(source.text).substr(0, offset)) {
    if (byte == '\n') {
      location = {source.id, location.line + 1, 1};
    } else if ((byte & 0xc0) != 0x80) {
      ++location.column;
    }
  }
  return location;
}

std::string printable(std::string text) {
  std::erase_if(text, [](unsigned char byte) { return (byte < ' ' && byte != '\n' && byte != '\t') || byte == 0x7f; });
  // U+0080 to U+009F are controls too. Going by what is kept catches one that closes up around another.
  std::string kept;
  for (const char byte : text) {
    const bool endsControl = kept.ends_with('\xc2') && (byte & 0xe0) == 0x80;
    endsControl ? kept.pop_back() : kept.push_back(byte);
  }
  return kept;
}

}  // namespace memlane::report
