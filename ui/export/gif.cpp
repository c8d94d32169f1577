#include <cgif.h>

#include <cmath>
#include <span>
#include <unordered_map>

#include "ui/export/film.h"
#include "ui/export/stills.h"

namespace memlane::ui {
namespace {

constexpr double kFramesASecond = 12.5;  // a GIF counts in hundredths

std::span<const QRgb> pixelsOf(const QImage& image) {
  return {reinterpret_cast<const QRgb*>(image.constBits()), static_cast<std::size_t>(image.width()) * image.height()};
}

int distance(QRgb a, QRgb b) {
  const auto square = [](int value) { return value * value; };
  return square(qRed(a) - qRed(b)) + square(qGreen(a) - qGreen(b)) + square(qBlue(a) - qBlue(b));
}

/// One for the whole film, so that what keeps still costs nothing. Flat colours stay exact, and nothing is dithered.
class Palette {
 public:
  void count(const QImage& sample) {
    QRgb last = 0;
    std::size_t* tally = &tallies_[last];
    for (const QRgb pixel : pixelsOf(sample)) {
      if (pixel != last) tally = &tallies_[last = pixel];
      ++*tally;
    }
  }

  /// Takes the commonest colours that are not close to one already taken. Returns their red, green and blue.
  std::vector<std::uint8_t> choose() {
    constexpr std::size_t kMostColours = 127;  // and one for "unchanged"
    constexpr std::size_t kExactColours = 24;
    constexpr int kClose = 300;
    std::vector<std::pair<std::size_t, QRgb>> ranked;
    ranked.reserve(tallies_.size());
    for (const auto& [colour, tally] : tallies_) ranked.emplace_back(tally, colour);
    std::ranges::sort(ranked, std::greater{});
    std::vector<std::uint8_t> bytes;
    for (const auto& [tally, colour] : ranked) {
      if (colours_.size() == kMostColours) break;
      if (colours_.size() >= kExactColours && distance(colours_[nearest(colour)], colour) < kClose) continue;
      colours_.push_back(colour);
      for (const int part : {qRed(colour), qGreen(colour), qBlue(colour)}) bytes.push_back(part);
    }
    return bytes;
  }

  std::vector<std::uint8_t> indicesOf(const QImage& image) {
    const std::span<const QRgb> pixels = pixelsOf(image);
    std::vector<std::uint8_t> indices(pixels.size());
    for (std::size_t at = 0; at < pixels.size(); ++at)
      indices[at] = at > 0 && pixels[at] == pixels[at - 1] ? indices[at - 1] : indexOf(pixels[at]);
    return indices;
  }

 private:
  [[nodiscard]] std::uint8_t nearest(QRgb colour) const {
    return std::ranges::min_element(colours_, {}, [&](QRgb other) { return distance(colour, other); }) -
           colours_.begin();
  }

  std::uint8_t indexOf(QRgb colour) {
    const auto [entry, isNew] = indices_.try_emplace(colour);
    if (isNew) entry->second = nearest(colour);
    return entry->second;
  }

  std::unordered_map<QRgb, std::size_t> tallies_;
  std::vector<QRgb> colours_;
  std::unordered_map<QRgb, std::uint8_t> indices_;
};

int appendTo(void* bytes, const std::uint8_t* data, std::size_t size) {
  static_cast<QByteArray*>(bytes)->append(reinterpret_cast<const char*>(data), static_cast<qsizetype>(size));
  return 0;
}

}  // namespace

QByteArray gifOf(const std::vector<figure::Figure>& figures, const figure::View& view) {
  Palette palette;
  shootFilm(figures, view, 1, [&](const QImage& image, double /*seconds*/) { palette.count(image); });
  std::vector<std::uint8_t> colours = palette.choose();
  QByteArray bytes;
  CGIF_Config config{.pGlobalPalette = colours.data(),
                     .attrFlags = CGIF_ATTR_IS_ANIMATED,
                     .width = static_cast<std::uint16_t>(view.pixels->width),
                     .height = static_cast<std::uint16_t>(view.pixels->height),
                     .numGlobalPaletteEntries = static_cast<std::uint16_t>(colours.size() / 3),
                     .pWriteFn = appendTo,
                     .pContext = &bytes};
  const auto check = [](bool succeeded) {
    if (!succeeded) throw std::runtime_error("the GIF could not be encoded");
  };
  std::unique_ptr<CGIF, decltype(&cgif_close)> gif(cgif_newgif(&config), cgif_close);
  check(gif != nullptr);
  shootFilm(figures, view, kFramesASecond, [&](const QImage& image, double seconds) {
    std::vector<std::uint8_t> indices = palette.indicesOf(image);
    CGIF_FrameConfig frame{.pImageData = indices.data(),
                           .genFlags = CGIF_FRAME_GEN_USE_TRANSPARENCY | CGIF_FRAME_GEN_USE_DIFF_WINDOW,
                           .delay = static_cast<std::uint16_t>(std::min(std::round(seconds * 100), 60000.0))};
    check(cgif_addframe(gif.get(), &frame) == CGIF_OK);
  });
  check(cgif_close(gif.release()) == CGIF_OK);
  return bytes;
}

}  // namespace memlane::ui
