// A picture as plain geometry. Styles say what a thing means; a theme says how that looks.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace memlane::scene {

struct Point {
  double x = 0;
  double y = 0;
  friend Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y}; }
  friend Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y}; }
  friend Point operator*(Point a, double factor) { return {a.x * factor, a.y * factor}; }
  bool operator==(const Point&) const = default;
};

struct Size {
  double width = 0;
  double height = 0;
  bool operator==(const Size&) const = default;
};

struct Rect {
  double x = 0;
  double y = 0;
  double width = 0;
  double height = 0;

  [[nodiscard]] double right() const { return x + width; }
  [[nodiscard]] double bottom() const { return y + height; }
  [[nodiscard]] Point centre() const { return {x + (width / 2), y + (height / 2)}; }
  [[nodiscard]] Rect moved(Point by) const { return {x + by.x, y + by.y, width, height}; }
  [[nodiscard]] Rect grown(double by) const { return {x - by, y - by, width + (2 * by), height + (2 * by)}; }
  [[nodiscard]] Rect united(Rect other) const {
    const Point corner{std::min(x, other.x), std::min(y, other.y)};
    return {corner.x, corner.y, std::max(right(), other.right()) - corner.x,
            std::max(bottom(), other.bottom()) - corner.y};
  }
  [[nodiscard]] bool contains(Point point) const {
    return point.x >= x && point.x < right() && point.y >= y && point.y < bottom();
  }
  [[nodiscard]] bool contains(Rect other) const {
    return other.x >= x && other.right() <= right() && other.y >= y && other.bottom() <= bottom();
  }
  [[nodiscard]] bool overlaps(Rect other) const {
    return other.x < right() && x < other.right() && other.y < bottom() && y < other.bottom();
  }
};

enum class Tone : std::uint8_t { Text, Muted, Faint, Card, Host, Device, Managed, Pointer, Moving, Wrong };

/// Each meaning that has a colour has a pattern or a label too.
enum class Pattern : std::uint8_t { None, Padding, NeverWritten, NotRecorded };
enum class Fill : std::uint8_t { None, Soft, Strong };
enum class Stroke : std::uint8_t { None, Thin, Medium, Thick, Dashed, Dotted };
enum class Font : std::uint8_t { Title, Heading, Body, Small, SmallBold, Name, Code, SmallCode };
enum class Align : std::uint8_t { Left, Centre, Right };
enum class Tip : std::uint8_t { None, Arrow, Dot, Ring, Cross, Bar };

struct Panel {
  Rect rect;
  Tone tone = Tone::Card;
  Fill fill = Fill::Soft;
  Stroke stroke = Stroke::Thin;
  Pattern pattern = Pattern::None;
  double radius = 0;
  double opacity = 1;
};

/// One line of text. `rect` is exactly as wide as the text, which is centred in its height.
struct Label {
  Rect rect;
  std::string text;
  Font font = Font::Body;
  Tone tone = Tone::Text;
  double opacity = 1;
};

struct Line {
  std::vector<Point> points;  ///< corners are drawn round
  Tone tone = Tone::Muted;
  Stroke stroke = Stroke::Thin;
  Tip start = Tip::None;
  Tip end = Tip::None;
  double opacity = 1;
};

/// A grid of levels, stretched over `rect`. A tile with no level lets what is beneath show.
struct HeatMap {
  static constexpr std::uint8_t kNoLevel = 0;
  Rect rect;
  int columns = 0;
  int rows = 0;
  std::vector<std::uint8_t> levels;  ///< one for each tile; in an image four: red, green, blue and opacity
  Tone tone = Tone::Device;
};

using Shape = std::variant<Panel, Label, Line, HeatMap>;
using Shapes = std::vector<Shape>;

/// Appends `shapes` to `to`, moved and faded.
void append(Shapes& to, const Shapes& shapes, Point by = {}, double opacity = 1);

struct Scene {
  Size size;
  Shapes shapes;            ///< back to front
  std::string description;  ///< for those who cannot see it
};

double fontSize(Font font);
double lineHeight(Font font);

/// Knows the fonts. Must be safe to call from any thread.
class Measurer {
 public:
  virtual ~Measurer() = default;
  [[nodiscard]] virtual double width(std::string_view text, Font font) const = 0;

  /// `at` is the middle of the text's height, at its left, centre or right. Unprintable characters are replaced.
  [[nodiscard]] Label label(Point at, std::string_view text, Font font, Tone tone, Align align = Align::Left) const;
  /// `text`, or as much of it as fits with an ellipsis.
  [[nodiscard]] std::string elide(std::string_view text, Font font, double room) const;
  [[nodiscard]] std::vector<std::string> wrap(std::string_view text, Font font, double room) const;
  /// Appends `text` in lines from the top left of `area`, and returns their height.
  double paragraph(Shapes& to, Rect area, std::string_view text, Font font, Tone tone) const;
};

}  // namespace memlane::scene
