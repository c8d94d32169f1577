#include "ui/window/inspector.h"

#include <QGridLayout>
#include <QLabel>
#include <QToolButton>

#include "ui/paint/fonts.h"
#include "ui/window/shape_canvas.h"
#include "ui/window/style.h"

namespace memlane::ui {
namespace {

class ByteStrip : public ShapeCanvas {
 public:
  explicit ByteStrip(const scene::Inspection& inspection) {
    constexpr std::size_t kInRow = 8;
    scene::Shapes shapes;
    QStringList spoken;
    for (std::size_t i = 0; i < inspection.bytes.size(); ++i) {
      const std::size_t row = i / kInRow;
      const scene::Rect rect{1 + (static_cast<double>(i % kInRow) * 34), 1 + (static_cast<double>(row) * 28), 31, 25};
      shapes.emplace_back(scene::Panel{.rect = rect, .tone = inspection.tone, .radius = 3});
      shapes.emplace_back(measurer().label(rect.centre(), inspection.bytes[i], scene::Font::Code, scene::Tone::Text,
                                           scene::Align::Centre));
      setFixedHeight(static_cast<int>(rect.bottom()) + 6);
      spoken << qString(inspection.bytes[i]);
    }
    setShapes(std::move(shapes));
    setAccessibleName("Bytes: " + spoken.join(' '));
  }
};

}  // namespace

Inspector::Inspector(Cursor& cursor, QWidget* parent)
    : QScrollArea(parent),
      cursor_(cursor),
      job_([this](const QString& message) { present({.description = message.toStdString()}); }) {
  setAccessibleName("Selected bytes");
  setWidgetResizable(true);
  connect(&cursor, &Cursor::stepChanged, this, &Inspector::follow);
  connect(&cursor, &Cursor::selectionChanged, this, &Inspector::follow);
  hide();
}

void Inspector::follow() {
  if (!cursor_.hasSteps() || cursor_.selection().empty()) return hide();
  job_.request([this, recording = cursor_.recording(), step = cursor_.step(), bytes = cursor_.selection().front()] {
    return [this, inspection = scene::inspect(*recording, step, bytes)] { present(inspection); };
  });
}

void Inspector::present(const scene::Inspection& inspection) {
  if (cursor_.selection().empty()) return;
  auto* content = new QWidget;
  auto* layout = new QGridLayout(content);
  layout->setContentsMargins(16, 10, 10, 6);
  layout->setVerticalSpacing(4);
  layout->setHorizontalSpacing(14);
  layout->setColumnStretch(1, 1);
  QLabel* name = plainLabel("", qString(inspection.name));
  name->setObjectName("selectedName");
  name->setFont(fontOf(scene::Font::Name));
  auto* heading = new QHBoxLayout;
  heading->setSpacing(10);
  heading->addWidget(name);
  heading->addWidget(plainLabel("muted", qString(inspection.description)), 1);
  layout->addWidget(plainLabel("section", "SELECTED BYTES"), 0, 0, 1, 2);
  layout->addLayout(heading, 1, 0, 1, 2);
  layout->addWidget(new ByteStrip(inspection), 2, 0, 1, 2);
  for (const scene::Inspection::Entry& entry : inspection.entries) {
    const int row = layout->rowCount();
    layout->addWidget(plainLabel("muted", qString(entry.label)), row, 0);
    if (!entry.jump) {
      QLabel* value = plainLabel("code", qString(entry.text));
      value->setTextInteractionFlags(Qt::TextSelectableByMouse);
      value->setWordWrap(true);
      layout->addWidget(value, row, 1);
      continue;
    }
    auto* link = new QToolButton;
    link->setProperty("role", "link");
    link->setText(qString(entry.text).replace('&', "&&"));
    link->setCursor(Qt::PointingHandCursor);
    connect(link, &QToolButton::clicked, this, [this, jump = *entry.jump] {
      cursor_.seek(jump.step);
      cursor_.select({jump.bytes});
    });
    layout->addWidget(link, row, 1, Qt::AlignLeft);
  }
  if (record_ && inspection.sampledBlockSize != 0) {
    QAction* again = ui::addAction(*content, "Record this block in full", {},
                                   [this, size = inspection.sampledBlockSize] { record_(size); });
    layout->addWidget(buttonFor(again), layout->rowCount(), 0, 1, 2, Qt::AlignLeft);
  }
  layout->setRowStretch(layout->rowCount(), 1);
  setWidget(content);
  show();
}

}  // namespace memlane::ui
