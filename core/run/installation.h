// Where memlane's own parts are. A build folder is laid out like an installation.
#pragma once

#include <filesystem>
#include <string_view>

namespace memlane::run {

/// A program in bin/, such as "memlane-gui". Throws RequestError if it is not there.
std::filesystem::path installedProgram(std::string_view name);
/// A file in lib/memlane/. Throws RequestError if it is not there.
std::filesystem::path installedPart(std::string_view name);
/// Also throws if it comes from another build, as after an upgrade with the window open.
std::filesystem::path installedRecorder();

/// memlane's folder within the one that an XDG variable names, or else within `usual` in the user's home.
std::filesystem::path userFolder(const char* variable, std::string_view usual);

}  // namespace memlane::run
