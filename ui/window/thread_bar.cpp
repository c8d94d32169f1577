#include "ui/window/thread_bar.h"

#include <QComboBox>
#include <QHBoxLayout>
#include <QSpinBox>

#include "core/scene/wording.h"

namespace memlane::ui {
namespace {

using Mode = scene::ThreadFocus::Mode;

int lastOf(trace::Dim3 extent) {
  return static_cast<int>(std::clamp<std::uint64_t>(volume(extent), 1, std::numeric_limits<int>::max()) - 1);
}

}  // namespace

ThreadBar::ThreadBar(Cursor& cursor, QWidget* parent) : QWidget(parent), cursor_(cursor), mode_(new QComboBox) {
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins({});
  row->setSizeConstraint(QLayout::SetFixedSize);
  const auto addNumber = [&](const QString& name) {
    auto* box = new QSpinBox;
    box->setObjectName(name);
    box->setAccessibleName(name);
    box->setPrefix(name + ' ');
    row->addWidget(box);
    connect(box, &QSpinBox::valueChanged, this, &ThreadBar::announce);
    return box;
  };
  block_ = addNumber("block");
  thread_ = addNumber("thread");
  access_ = addNumber("access");
  mode_->setObjectName("threads");
  mode_->setAccessibleName("What to show of the launch");
  mode_->addItems({"Whole launch", "Thread grid", "One thread", "One warp"});  // in the order of Mode
  row->addWidget(mode_);
  connect(mode_, &QComboBox::currentIndexChanged, this, &ThreadBar::followSelection);
  connect(&cursor, &Cursor::stepChanged, this, &ThreadBar::followStep);
  connect(&cursor, &Cursor::selectionChanged, this, &ThreadBar::followSelection);
  hide();
}

scene::ThreadFocus ThreadBar::focus() const {
  if (isHidden()) return {};
  return {static_cast<Mode>(mode_->currentIndex()),
          {static_cast<std::uint64_t>(block_->value()), static_cast<std::uint32_t>(thread_->value())},
          static_cast<std::size_t>(std::max(access_->value() - 1, 0))};
}

void ThreadBar::followStep() {
  const replay::Step* step = cursor_.hasSteps() ? &cursor_.recording()->history.step(cursor_.step()) : nullptr;
  setVisible(step != nullptr && scene::hasThreads(*step));
  if (isHidden()) return;
  block_->setMaximum(lastOf(step->as<trace::Launch>()->grid));
  thread_->setMaximum(lastOf(step->as<trace::Launch>()->block));
  announce();
}

/// Selecting a cell picks the thread that used it.
void ThreadBar::followSelection() {
  if (isHidden()) return;
  if (!cursor_.selection().empty()) {
    const scene::Users users =
        scene::usersOf(cursor_.recording()->history.step(cursor_.step()), cursor_.selection().front());
    if (!users.threads.empty()) {
      block_->setValue(static_cast<int>(users.threads.front().block));
      thread_->setValue(static_cast<int>(users.threads.front().thread));
    }
  }
  announce();
}

void ThreadBar::announce() {
  if (isHidden()) return;
  const Mode mode = focus().mode;
  for (QSpinBox* box : {block_, thread_, access_}) box->setVisible(mode >= Mode::Thread);
  thread_->setSingleStep(mode == Mode::Warp ? scene::kWarpSize : 1);
  const std::size_t count = scene::accessesOf(cursor_.recording()->history.step(cursor_.step()), focus()).size();
  access_->setRange(1, std::max(static_cast<int>(count), 1));
  Q_EMIT focusChanged();
}

}  // namespace memlane::ui
