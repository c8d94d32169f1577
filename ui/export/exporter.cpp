#include "ui/export/exporter.h"

#include <fmt/format.h>

#include "core/trace/output_file.h"
#include "ui/export/film.h"
#include "ui/export/stills.h"
#include "ui/paint/fonts.h"

namespace memlane::ui {
namespace {

using figure::Figure;
using figure::View;
using Figures = std::vector<Figure>;

struct Format {
  enum class Holds : std::uint8_t {
    OneStep,
    AnyStep,  ///< a whole lesson, or a run's key step, unless told otherwise
    AllSteps,
  };
  std::string_view extension;
  Holds holds;
  std::size_t mostSteps;
  std::string_view size;  ///< unless the view gives one; empty for a figure as tall as its content
  QByteArray (*encode)(const Figures&, const View&);
};

constexpr auto kFormats = std::to_array<Format>({
    {".png", Format::Holds::OneStep, 2000, "",
     [](const Figures& figures, const View& view) { return pngOf(figures.front().at(view.time), view); }},
    {".svg", Format::Holds::OneStep, 2000, "",
     [](const Figures& figures, const View& view) { return svgOf(figures.front().at(view.time), view); }},
    {".pdf", Format::Holds::AllSteps, 2000, "",
     [](const Figures& figures, const View& view) { return pdfOf(figures, view); }},
    {".gif", Format::Holds::AnyStep, 300, "960x540", gifOf},
    {".mp4", Format::Holds::AnyStep, 300, "1280x720", videoOf},
    {".html", Format::Holds::AllSteps, 300, "1280x720", webPageOf},
});

std::string extensionOf(const std::filesystem::path& path) {
  return qString(path.extension().string()).toLower().toStdString();
}

const Format& formatOf(const std::filesystem::path& path) {
  const std::string extension = extensionOf(path);
  const auto* format = std::ranges::find(kFormats, extension, &Format::extension);
  if (format == kFormats.end()) {
    throw std::invalid_argument(
        fmt::format("cannot export {}: its name must end in .png, .svg, .pdf, .gif, .mp4 or .html", path.string()));
  }
  return *format;
}

void write(const std::filesystem::path& path, const QByteArray& bytes) {
  trace::writeFile(path, {bytes.data(), static_cast<std::size_t>(bytes.size())});
}

}  // namespace

View viewFor(const std::filesystem::path& path, View view) {
  const std::string_view size = formatOf(path).size;
  if (!view.pixels && !size.empty() && !view.isWorksheet) view.set("size", size);
  return view;
}

void exportDeck(const figure::Deck& deck, View view, const std::filesystem::path& path) {
  using enum Format::Holds;
  const Format& format = formatOf(path);
  view = viewFor(path, std::move(view));
  const bool wantsAll = format.holds == AllSteps || (format.holds == AnyStep && deck.isLesson());
  auto numbered = figure::figuresOf(deck, view, wantsAll, format.mostSteps, measurer());
  if (format.holds == OneStep && (view.step == "all" || view.isWorksheet || numbered.size() > 1)) {
    const std::size_t digits = std::to_string(numbered.back().first).size();
    for (const auto& [number, figure] : numbered) {
      const std::string name =
          fmt::format("{}-{:0{}}{}", path.stem().string(), number, digits, path.extension().string());
      write(path.parent_path() / name, format.encode({figure}, view));
    }
    return;
  }
  Figures figures;
  for (auto& [number, figure] : numbered) figures.push_back(std::move(figure));
  write(path, format.encode(figures, view));
}

void exportDrawing(const Drawing& drawing, const std::filesystem::path& path) {
  const std::string extension = extensionOf(path);
  if (extension == ".png") return write(path, pngOf(drawing));
  if (extension == ".svg") return write(path, svgOf(drawing));
  if (extension == ".pdf") return write(path, pdfOf(drawing));
  throw std::invalid_argument(fmt::format("cannot export {}: its name must end in .png, .svg or .pdf", path.string()));
}

}  // namespace memlane::ui
