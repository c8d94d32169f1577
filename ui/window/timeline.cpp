#include "ui/window/timeline.h"

#include <QAction>
#include <QHBoxLayout>
#include <QLabel>
#include <QMouseEvent>
#include <QPainter>
#include <QToolButton>
#include <cmath>

#include "ui/paint/fonts.h"
#include "ui/paint/painter.h"
#include "ui/window/style.h"

namespace memlane::ui {
namespace {

using namespace scene;

/// Every stop has the same width; the passes of a loop share theirs.
class Track : public QWidget {
 public:
  explicit Track(Cursor& cursor) : cursor_(cursor) {
    setAccessibleName("Steps");
    setObjectName("track");
    setMinimumSize(200, 56);
    connect(&cursor, &Cursor::stepChanged, this, qOverload<>(&QWidget::update));
  }

 protected:
  void mousePressEvent(QMouseEvent* event) override { mouseMoveEvent(event); }

  void mouseMoveEvent(QMouseEvent* event) override {
    if (!cursor_.hasSteps()) return;
    const double place =
        std::clamp((event->position().x() - kInset) / spacing(), 0.0, static_cast<double>(stops().size()) - 1e-9);
    const Stop& stop = stops()[static_cast<std::size_t>(place)];
    cursor_.seek(stop.first + static_cast<StepIndex>((place - std::floor(place)) * stop.count));
  }

  void paintEvent(QPaintEvent* /*event*/) override {
    Shapes shapes{Panel{{kInset, kMiddle - 1, width() - (2 * kInset), 3}, Tone::Card, Fill::Strong, Stroke::None}};
    if (cursor_.hasSteps()) addStops(shapes);
    QPainter painter(this);
    paintShapes(painter, shapes, currentTheme());
  }

 private:
  static constexpr double kInset = 12;
  static constexpr double kMiddle = 20;

  [[nodiscard]] const std::vector<Stop>& stops() const { return cursor_.recording()->stops; }
  [[nodiscard]] double spacing() const { return (width() - (2 * kInset)) / static_cast<double>(stops().size()); }
  [[nodiscard]] double xOf(std::size_t stop, double part = 0.5) const {
    return kInset + ((static_cast<double>(stop) + part) * spacing());
  }
  [[nodiscard]] std::size_t stopOf(StepIndex step) const {
    return std::ranges::upper_bound(stops(), step, {}, &Stop::first) - stops().begin() - 1;
  }

  static Panel disc(double x, double radius, Tone tone, double stretch = 0) {
    return {{x - radius - stretch, kMiddle - radius, 2 * (radius + stretch), 2 * radius},
            tone,
            Fill::Strong,
            Stroke::None,
            Pattern::None,
            radius};
  }

  /// Where stops are too many for discs, each few pixels show a copy or else a launch, if one is among their first.
  void addTicks(Shapes& shapes) const {
    constexpr int kTick = 4;
    constexpr std::size_t kMostLookedAt = 16;
    for (int x = 0; x < width() - (2 * kInset); x += kTick) {
      const auto first = static_cast<std::size_t>(x / spacing());
      const std::size_t end =
          std::min({static_cast<std::size_t>((x + kTick) / spacing()), first + kMostLookedAt, stops().size()});
      Tone tone = Tone::Faint;
      for (std::size_t stop = first; stop < end && tone != Tone::Moving; ++stop) {
        const Tone own = cursor_.recording()->toneOf(stops()[stop]);
        if (own == Tone::Moving || own == Tone::Device) tone = own;
      }
      shapes.emplace_back(Panel{{kInset + x, kMiddle - 5, kTick - 1, 11}, tone, Fill::Strong, Stroke::None});
    }
  }

  void addStops(Shapes& shapes) const {
    const Recording& recording = *cursor_.recording();
    const std::size_t current = stopOf(cursor_.step());
    std::vector<std::size_t> shown{current};
    for (const rules::Finding& finding : recording.diagnosis.findings) shown.push_back(stopOf(finding.step));
    for (std::size_t stop = 0; stop < stops().size() && spacing() >= 5; ++stop) shown.push_back(stop);

    if (spacing() < 5) addTicks(shapes);
    std::vector<Rect> taken;
    for (const std::size_t index : shown) {
      const Stop& stop = stops()[index];
      const double radius = std::clamp(spacing() / 2.6, recording.findingAt(stop.first) != nullptr ? 4.0 : 2.0, 5.5);
      shapes.emplace_back(disc(xOf(index), radius, recording.toneOf(stop),
                               stop.count > 1 ? std::max((spacing() * 0.3) - radius, 0.0) : 0));
      // Among crowded discs, a label could be taken for any of them.
      if (spacing() < 24 && index != current && recording.findingAt(stop.first) == nullptr) continue;
      const Font font = index == current ? Font::SmallBold : Font::Small;
      const std::string text =
          measurer().elide(recording.labelOf(stop), font, index == current ? 220 : std::max(spacing() - 6, 110.0));
      Label label =
          measurer().label({xOf(index), 42}, text, font, index == current ? Tone::Text : Tone::Muted, Align::Centre);
      label.rect.x = std::max(std::min(label.rect.x, width() - label.rect.width), 0.0);
      if (std::ranges::any_of(taken, [&](Rect other) { return other.grown(8).overlaps(label.rect); })) continue;
      taken.push_back(label.rect);
      shapes.emplace_back(std::move(label));
    }
    const Stop& stop = stops()[current];
    const double x = xOf(current, (cursor_.step() - stop.first + 0.5) / stop.count);
    shapes.insert(shapes.end(), {disc(x, 10.5, Tone::Text), disc(x, 8.5, recording.toneOf({cursor_.step()}))});
  }

  Cursor& cursor_;
};

}  // namespace

Timeline::Timeline(Cursor& cursor, QWidget* parent) : QWidget(parent) {
  setProperty("role", "foot");
  setAttribute(Qt::WA_StyledBackground);
  QAction* back = ui::addAction(*this, "Previous step", QKeySequence("Shift+F10"), [&cursor] { cursor.stepBack(); });
  QAction* play = ui::addAction(*this, "Play or pause", QKeySequence("F9"),
                                [&cursor] { cursor.playing() ? cursor.pause() : cursor.play(); });
  QAction* forward = ui::addAction(*this, "Next step", QKeySequence("F10"), [&cursor] { cursor.stepForward(); });
  QAction* again = ui::addAction(*this, "Play this step again", QKeySequence("Shift+F9"),
                                 [&cursor] { cursor.animate(cursor.step()); });
  QAction* finding = ui::addAction(*this, "Next finding", QKeySequence("F8"), [&cursor] { cursor.nextFinding(); });
  QAction* speed = ui::addAction(*this, "Speed", QKeySequence("Ctrl+F9"),
                                 [&cursor] { cursor.setSpeed(cursor.speed() >= 4 ? 0.25 : cursor.speed() * 2); });
  back->setIcon(iconOf("skip-start-fill"));
  forward->setIcon(iconOf("skip-end-fill"));
  again->setIcon(iconOf("arrow-repeat"));
  finding->setIcon(iconOf("exclamation-circle-fill", Tone::Wrong));
  QLabel* position = plainLabel("muted");

  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins(14, 0, 14, 0);
  layout->setSpacing(3);
  for (QAction* action : {back, play, forward, again, finding, speed}) {
    QToolButton* button = buttonFor(action, action == play ? "round" : "flat");
    button->setIconSize(action == again || action == finding ? QSize(16, 16) : QSize(22, 22));
    button->setFixedSize(action == speed ? 52 : 34, 34);
    layout->addWidget(button);
  }
  layout->addWidget(position);
  layout->addWidget(new Track(cursor), 1);

  const auto follow = [=, &cursor] {
    const StepIndex count = cursor.hasSteps() ? cursor.recording()->history.stepCount() : 0;
    for (QAction* action : {play, again, speed}) action->setEnabled(count > 0);
    back->setEnabled(cursor.step() > 0);
    forward->setEnabled(cursor.step() + 1 < count);
    finding->setEnabled(count > 0 && !cursor.recording()->diagnosis.findings.empty());
    play->setIcon(iconOf(cursor.playing() ? "pause-fill" : "play-fill", Tone::Card));
    speed->setIconText(QString("%1×").arg(cursor.speed()));
    position->setText(count > 0 ? QString("Step %1 of %2").arg(cursor.step() + 1).arg(count) : QString());
    position->setFixedWidth(position->fontMetrics().horizontalAdvance(QString("Step %1 of %1").arg(count)) + 14);
  };
  connect(&cursor, &Cursor::stepChanged, this, follow);
  connect(&cursor, &Cursor::playbackChanged, this, follow);
  follow();
}

}  // namespace memlane::ui
