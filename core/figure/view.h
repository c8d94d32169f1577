// How to draw a deck into files. A view file, the command line and the export dialog all speak in these settings.
#pragma once

#include <span>

#include "core/figure/figure.h"

namespace memlane::figure {

struct View {
  std::string step;    ///< as Deck::named takes it; empty for what suits the format
  std::string beside;  ///< the trace of a second run, to compare with
  double time = 1;
  std::optional<Picture> picture;
  std::vector<std::string> blocks;
  std::vector<scene::Reshaping> shapes;
  Layout layout;
  bool isWorksheet = false;
  std::string theme = "light";
  double scale = 2;                   ///< pixels to a unit of width
  std::optional<scene::Size> pixels;  ///< of a slide; overrides `scale`
  bool transparent = false;

  /// Throws std::invalid_argument, naming the setting and what it takes.
  void set(std::string_view name, std::string_view value);
  /// Applies the `name: value` lines of a view file. Throws std::invalid_argument, naming the line.
  void read(std::string_view text);
};

struct Setting {
  std::string_view name;
  std::string_view value;  ///< what it takes; empty for a flag, which takes yes or no in a file
  std::string_view help;
  /// False if the value is not one that it takes.
  bool (*apply)(View& view, std::string_view value);
};

std::span<const Setting> settings();

/// The figures that `view` asks for, each with its number in the deck. Without a step, that is the deck's outline if
/// `wantsAll`, and else its key slide. Throws std::invalid_argument if an anchor is gone or there are more than `most`.
std::vector<std::pair<std::size_t, Figure>> figuresOf(const Deck& deck, const View& view, bool wantsAll,
                                                      std::size_t most, const scene::Measurer& measurer);

/// "lanes", "map" or "plot".
std::optional<Picture> pictureNamed(std::string_view name);

}  // namespace memlane::figure
