#pragma once

#include "core/scene/scene.h"

namespace memlane::testing {

/// Every character is as wide as every other, so that the scene can be tested with no fonts.
class EvenMeasurer : public scene::Measurer {
 public:
  [[nodiscard]] double width(std::string_view text, scene::Font font) const override {
    const auto characters = std::ranges::count_if(text, [](unsigned char byte) { return (byte & 0xc0U) != 0x80U; });
    return 0.6 * scene::fontSize(font) * static_cast<double>(characters);
  }
};

inline std::vector<std::string> textsOf(const scene::Shapes& shapes) {
  std::vector<std::string> texts;
  for (const scene::Shape& shape : shapes) {
    if (const auto* label = std::get_if<scene::Label>(&shape)) texts.push_back(label->text);
  }
  return texts;
}

}  // namespace memlane::testing
