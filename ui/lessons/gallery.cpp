#include "ui/lessons/gallery.h"

#include <QEvent>
#include <QPainter>
#include <QStyledItemDelegate>

#include "ui/export/stills.h"
#include "ui/paint/fonts.h"
#include "ui/paint/painter.h"
#include "ui/window/style.h"

namespace memlane::ui {
namespace {

using namespace scene;

constexpr int kNarrowestCard = 300;
constexpr int kCardHeight = 250;
constexpr int kGap = 7;
constexpr QSize kThumbnail(276, 146);
constexpr int kSummaryRole = Qt::AccessibleDescriptionRole;

class CardDelegate : public QStyledItemDelegate {
 public:
  explicit CardDelegate(QListView* view) : QStyledItemDelegate(view), view_(view) {}

  [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& /*index*/) const override {
    return view_->gridSize();
  }

  void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
    constexpr double kInset = 14;
    const QRect card = option.rect.adjusted(kGap, kGap, -kGap, -kGap);
    const Rect area{0, 0, card.width() - 1.0, card.height() - 1.0};
    Shapes shapes{Panel{.rect = area, .radius = 9}};
    if (option.state.testAnyFlags(QStyle::State_MouseOver | QStyle::State_HasFocus))
      shapes.emplace_back(Panel{area, Tone::Host, Fill::None, Stroke::Medium, Pattern::None, 9});
    const double room = area.width - (2 * kInset);
    Point at{kInset, kThumbnail.height() + 16.0};
    const auto addLines = [&](int role, std::size_t most, Font font, Tone tone) {
      std::vector<std::string> lines = measurer().wrap(index.data(role).toString().toStdString(), font, room);
      if (lines.size() > most) lines[most - 1] = measurer().elide(lines[most - 1] + ' ' + lines[most], font, room);
      lines.resize(std::min(lines.size(), most));
      for (const std::string& line : lines) {
        shapes.emplace_back(measurer().label(at + Point{0, lineHeight(font) / 2}, line, font, tone));
        at.y += lineHeight(font);
      }
      return lines.size();
    };
    const std::size_t titleLines = addLines(Qt::DisplayRole, 2, Font::Heading, Tone::Text);
    addLines(kSummaryRole, 4 - titleLines, Font::Small, Tone::Muted);
    painter->save();
    painter->translate(card.topLeft());
    paintShapes(*painter, shapes, currentTheme());
    painter->drawImage((card.width() - kThumbnail.width()) / 2, 10, index.data(Qt::UserRole).value<QImage>());
    painter->restore();
  }

 private:
  QListView* view_;
};

/// Drawn large and then reduced, which keeps thin lines visible.
QImage thumbnailOf(const std::filesystem::path& file, std::string_view theme, double pixelRatio) {
  lessons::Course course = lessons::readCourse(file);
  course.lessons.resize(1);
  course.lessons.front().versions.resize(1);
  const figure::Deck deck = lessons::deckOf(course);
  const figure::Figure figure(deck.at(deck.keySlide()), {.width = 640, .cropped = true}, measurer());
  QImage image = imageOf(figure.pictureAlone(),
                         {.theme = std::string(theme),
                          .pixels = Size{kThumbnail.width() * 2 * pixelRatio, kThumbnail.height() * 2 * pixelRatio},
                          .transparent = true})
                     .scaled(kThumbnail * pixelRatio, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
  image.setDevicePixelRatio(pixelRatio);
  return image;
}

/// Its title and its summary.
std::pair<QString, QString> wordsOn(const lessons::Entry& entry) {
  if (!entry.isRecorded())
    return {qString(entry.path.filename().string()), "A source in your folder. It has not been built or run."};
  try {
    const lessons::Course course = lessons::readCourse(entry.path);
    if (course.lessons.size() == 1) return {qString(course.title), qString(course.lessons.front().summary)};
    QStringList titles;
    for (const lessons::Lesson& lesson : course.lessons) titles << qString(lesson.title);
    return {qString(course.title), QString("A lecture of %1 lessons: ").arg(titles.size()) + titles.join("; ")};
  } catch (const std::runtime_error& error) {
    return {qString(entry.name), error.what()};
  }
}

}  // namespace

Gallery::Gallery(std::function<void(const lessons::Entry&)> onChosen) : drawing_([](const QString&) {}) {
  setAccessibleName("Lessons");
  setViewMode(QListView::IconMode);
  setMovement(QListView::Static);
  setResizeMode(QListView::Adjust);
  setVerticalScrollMode(ScrollPerPixel);
  setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setFrameShape(NoFrame);
  setStyleSheet("QListView { background: transparent; activate-on-singleclick: 1; }");
  setItemDelegate(new CardDelegate(this));
  viewport()->setAttribute(Qt::WA_Hover);
  connect(this, &QListWidget::activated, this, [this, onChosen = std::move(onChosen)](const QModelIndex& index) {
    onChosen(lessons::Entry(entries_.at(index.row())));  // a copy, since the choice may reload the list
  });
}

void Gallery::reload() {
  std::vector<lessons::Entry> entries = lessons::library();
  std::ranges::stable_partition(entries, &lessons::Entry::isUsers);
  if (entries != entries_) clear();
  entries_ = std::move(entries);
  int number = 0;
  for (int row = 0; row < static_cast<int>(entries_.size()); ++row) {
    const auto [title, summary] = wordsOn(entries_[row]);
    QListWidgetItem* card = row < count() ? item(row) : new QListWidgetItem(this);
    card->setText(entries_[row].isUsers ? title : QString("%1. %2").arg(QString::number(++number), title));
    card->setData(kSummaryRole, summary);
  }
  ++generation_;
  drawThumbnail(0);
}

void Gallery::drawThumbnail(int row) {
  if (row >= count()) return;
  drawing_.request([this, row, entry = entries_[row], generation = generation_, theme = currentTheme().name,
                    ratio = devicePixelRatioF()] {
    QImage image;
    try {
      if (entry.isRecorded()) image = thumbnailOf(entry.path, theme, ratio);
    } catch (const std::exception&) {
      image = {};  // opening the lesson says what is wrong with it
    }
    return [=, this] {
      if (generation != generation_) return;
      item(row)->setData(Qt::UserRole, image);
      drawThumbnail(row + 1);
    };
  });
}

void Gallery::showEvent(QShowEvent* event) {
  reload();
  QListWidget::showEvent(event);
}

void Gallery::changeEvent(QEvent* event) {
  if (event->type() == QEvent::StyleChange && isVisible()) reload();
  QListWidget::changeEvent(event);
}

void Gallery::resizeEvent(QResizeEvent* event) {
  const int room = viewport()->width() - 2;
  setGridSize({room / std::max(room / kNarrowestCard, 1), kCardHeight + (2 * kGap)});
  QListWidget::resizeEvent(event);
}

}  // namespace memlane::ui
