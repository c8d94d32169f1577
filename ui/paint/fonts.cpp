#include "ui/paint/fonts.h"

#include <QDir>
#include <QFontDatabase>
#include <QFontMetricsF>

namespace memlane::ui {
namespace {

using scene::Font;

bool isCode(Font font) { return font >= Font::Name; }

bool loadFonts() {
  for (const QFileInfo& entry : QDir(":/fonts").entryInfoList()) {
    QFile file(entry.filePath());
    QByteArray font = file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
    // The editor shapes its text, and Qt 6.4 cannot turn ligatures off, so their table is given a name that is ignored.
    if (const qsizetype table = font.indexOf("GSUB"); table >= 0) font.replace(table, 4, "GSUb");
    QFontDatabase::addApplicationFontFromData(font);
  }
  return true;
}

class FontMeasurer : public scene::Measurer {
 public:
  [[nodiscard]] double width(std::string_view text, Font font) const override {
    constexpr double kCodeAdvance = 0.6;
    if (isFixedWidth(text, font)) return static_cast<double>(text.size()) * kCodeAdvance * scene::fontSize(font);
    return QFontMetricsF(fontOf(font)).horizontalAdvance(qString(text));
  }
};

}  // namespace

QFont fontOf(Font font) {
  [[maybe_unused]] static const bool loaded = loadFonts();
  QFont result(isCode(font) ? QStringLiteral("JetBrains Mono") : QStringLiteral("Inter"));
  result.setPixelSize(static_cast<int>(scene::fontSize(font)));
  const bool bold = font == Font::Title || font == Font::Heading || font == Font::SmallBold || font == Font::Name;
  result.setWeight(bold ? QFont::DemiBold : QFont::Normal);
  // Unhinted text keeps its width at any scale. It is not shaped, so that -> and 0x1 stay as they were typed.
  result.setHintingPreference(QFont::PreferNoHinting);
  result.setStyleStrategy(QFont::StyleStrategy(QFont::NoSubpixelAntialias | QFont::PreferNoShaping));
  return result;
}

bool isFixedWidth(std::string_view text, Font font) {
  return isCode(font) && std::ranges::all_of(text, [](char byte) { return byte >= ' ' && byte <= '~'; });
}

const scene::Measurer& measurer() {
  static const FontMeasurer instance;
  return instance;
}

}  // namespace memlane::ui
