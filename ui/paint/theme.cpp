#include "ui/paint/theme.h"

#include <stdexcept>

namespace memlane::ui {
namespace {

// Hues are those of Okabe and Ito, which stay apart for the common kinds of colour blindness.
// In order: text, muted, faint, card, host, device, managed, pointer, moving, wrong.
constexpr std::array<Theme, 4> kThemes{{
    {"light",
     0xf4f6f8,
     {{{0x1a2230, 0xe9edf2},
       {0x5f6b7c, 0xf4f6f8},
       {0xaab3c0, 0xf4f6f8},
       {0xd9dee6, 0xffffff},
       {0x0b6cb8, 0xdcecf9},
       {0x00795c, 0xd8f1e7},
       {0xa8437f, 0xf8e3f0},
       {0x7550c0, 0xebe4fa},
       {0xcf8500, 0xffeec2},
       {0xc63d0b, 0xfde0d3}}}},
    {"dark",
     0x14181e,
     {{{0xe7ebf1, 0x2a313c},
       {0x9aa5b5, 0x232a34},
       {0x566070, 0x232a34},
       {0x303845, 0x1d222b},
       {0x62b2f2, 0x1b3953},
       {0x4fd1a1, 0x174537},
       {0xe79bc9, 0x4a2740},
       {0xb49af2, 0x352a58},
       {0xffc247, 0x584312},
       {0xff8a5c, 0x5c2817}}}},
    {"print",
     0xffffff,
     {{{0x000000, 0xeeeeee},
       {0x444444, 0xffffff},
       {0x888888, 0xffffff},
       {0x999999, 0xffffff},
       {0x555555, 0xffffff},
       {0x555555, 0xf3f3f3},
       {0x555555, 0xf3f3f3},
       {0x333333, 0xffffff},
       {0x666666, 0xdddddd},
       {0x000000, 0xb5b5b5}}}},
    {"contrast",  // for a projector in a bright room, which loses pale fills and thin grey lines
     0xffffff,
     {{{0x000000, 0xdddddd},
       {0x1c1c1c, 0xffffff},
       {0x555555, 0xffffff},
       {0x444444, 0xffffff},
       {0x00408a, 0xb0d6fa},
       {0x004d36, 0xa4e6c8},
       {0x7a1654, 0xf5bde0},
       {0x431a99, 0xd3c2fa},
       {0x7d4b00, 0xffd84d},
       {0xa31800, 0xffa98c}}}},
}};

}  // namespace

const Theme& themeNamed(std::string_view name) {
  const auto* theme = std::ranges::find(kThemes, name, &Theme::name);
  if (theme == kThemes.end()) {
    throw std::invalid_argument("there is no theme called " + std::string(name) +
                                "; use light, dark, print or contrast");
  }
  return *theme;
}

}  // namespace memlane::ui
