#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace memlane::ui {

std::vector<std::string> plotNames();

/// Draws one of the lab's plots in the current theme, from a matrix file or a trace, whichever that plot is of.
/// Needs a QApplication. Throws an exception that says why not.
void exportPlot(std::string_view name, const std::filesystem::path& input, const std::filesystem::path& output);

}  // namespace memlane::ui
