#include "ui/window/finding_card.h"

#include <QAction>
#include <QGridLayout>
#include <QLabel>
#include <QTextDocument>
#include <QToolButton>

#include "core/lessons/library.h"
#include "core/report/report.h"
#include "core/scene/wording.h"
#include "ui/paint/fonts.h"
#include "ui/window/style.h"

namespace memlane::ui {
namespace {

constexpr int kBadgeSize = 20;

void setOrHide(QLabel& label, const QString& text) {
  label.setText(text);
  label.setVisible(!text.isEmpty());
}

}  // namespace

FindingCard::FindingCard(Cursor& cursor, QWidget* parent)
    : QFrame(parent),
      cursor_(cursor),
      badge_(plainLabel()),
      message_(plainLabel("heading")),
      origin_(plainLabel("origin")),
      notes_(plainLabel()),
      help_(plainLabel("muted")),
      fix_(plainLabel("code")),
      well_(new QFrame),
      apply_(buttonFor(ui::addAction(*this, "Apply and run again", QKeySequence("Ctrl+Shift+R"),
                                     [this] { Q_EMIT fixWanted(*finding_->fix); }),
                       "primary")),
      show_(buttonFor(ui::addAction(*this, "Play it again", {}, [this] { cursor_.animate(finding_->step); }))),
      lesson_(buttonFor(ui::addAction(*this, "Open the lesson", {},
                                      [this] { Q_EMIT lessonWanted(qString(lessons::lessonOn(finding_->rule))); }),
                        "link")) {
  setAccessibleName("Finding");
  message_->setObjectName("message");
  for (QLabel* label : {message_, notes_, help_, fix_}) {
    label->setWordWrap(true);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
  }
  well_->setProperty("role", "well");
  auto* advice = new QVBoxLayout(well_);
  advice->setContentsMargins(12, 7, 12, 7);
  advice->setSpacing(4);
  advice->addWidget(help_);
  advice->addWidget(fix_);

  auto* side = new QVBoxLayout;
  side->setSpacing(4);
  side->addWidget(origin_, 0, Qt::AlignRight);
  side->addWidget(lesson_, 0, Qt::AlignRight);
  side->addStretch();
  for (QToolButton* button : {apply_, show_}) {
    button->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    side->addWidget(button);
  }
  auto* layout = new QGridLayout(this);
  layout->setContentsMargins(14, 10, 14, 10);
  layout->setHorizontalSpacing(12);
  layout->setVerticalSpacing(5);
  layout->addWidget(badge_, 0, 0, Qt::AlignTop);
  layout->addWidget(message_, 0, 1);
  layout->addWidget(notes_, 1, 1);
  layout->addWidget(well_, 2, 1);
  layout->addLayout(side, 0, 2, 3, 1);
  layout->setColumnStretch(1, 1);

  connect(&cursor, &Cursor::recordingChanged, this, [this] { finding_ = nullptr; });
  connect(&cursor, &Cursor::stepChanged, this, &FindingCard::refresh);
  refresh();
}

void FindingCard::offerFixes(std::function<bool(const rules::Fix&)> canApply) { canApply_ = std::move(canApply); }

void FindingCard::refresh() {
  const scene::Recording* recording = cursor_.recording().get();
  if (parentWidget() != nullptr || recording == nullptr) setVisible(recording != nullptr);
  if (recording != nullptr) {
    if (const rules::Finding* here = recording->findingAt(cursor_.step())) finding_ = here;
    if (finding_ == nullptr || finding_->severity == rules::Severity::Note) {
      finding_ = recording->findingAt(cursor_.step()) != nullptr ? finding_ : recording->chiefFinding();
    }
    finding_ != nullptr ? showFinding(*recording) : showOutcome(*recording);
  }
  const bool applies = finding_ != nullptr && finding_->fix && canApply_ && canApply_(*finding_->fix);
  apply_->setVisible(applies);
  apply_->defaultAction()->setEnabled(applies);
  show_->setVisible(finding_ != nullptr);
  lesson_->setVisible(finding_ != nullptr && !lessons::lessonOn(finding_->rule).empty());
}

void FindingCard::showFinding(const scene::Recording& recording) {
  constexpr std::size_t kMostNotes = 3;
  const bool isError = finding_->severity == rules::Severity::Error;
  const bool isHere = finding_->step == cursor_.step();
  setRole(*this, !isHere || finding_->severity == rules::Severity::Note ? "elsewhere" : isError ? "error" : "warning");
  show_->defaultAction()->setText(isHere ? "Play it again" : QString("Go to step %1").arg(finding_->step + 1));
  show_->setAccessibleName(show_->text());
  badge_->setPixmap(
      iconOf("exclamation-circle-fill", isError ? scene::Tone::Wrong : scene::Tone::Moving).pixmap(kBadgeSize));
  message_->setText(qString(finding_->message));
  const std::string place = recording.placeOf(finding_->location);
  setOrHide(*origin_, qString(place.empty() ? finding_->rule : finding_->rule + "\n" + place));
  origin_->setAlignment(Qt::AlignRight);
  QStringList notes;
  for (const rules::Note& note : finding_->notes) notes << qString(recording.noteText(*finding_, note));
  notes_->setToolTip(Qt::convertFromPlainText(notes.join('\n')));
  setOrHide(*notes_, notes.mid(0, kMostNotes).join('\n'));
  setOrHide(*help_, qString(finding_->help));
  setOrHide(*fix_, finding_->fix ? qString(finding_->fix->preview) : QString());
  well_->setVisible(!finding_->help.empty() || finding_->fix);
}

void FindingCard::showOutcome(const scene::Recording& recording) {
  const bool clean = report::exitStatus(recording.history, recording.diagnosis) == 0;
  setRole(*this, clean ? "card" : "warning");
  badge_->setPixmap((clean ? iconOf("check-circle-fill", scene::Tone::Device)
                           : iconOf("exclamation-circle-fill", scene::Tone::Moving))
                        .pixmap(kBadgeSize));
  message_->setText(clean ? "No memory mistake was found" : qString(report::endingText(recording.history)));
  QStringList notes;
  if (cursor_.hasSteps()) {
    const trace::Run& run = recording.history.run();
    notes << QString("Checked: every CUDA call%1%2. Click a cell to see where its value came from.")
                 .arg(run.checksKernels ? ", accesses in kernels" : "",
                      run.checksHostAccesses ? ", the host's own accesses" : "");
    if (!recording.diagnosis.unchecked.empty()) notes << qString(recording.uncheckedText());
  }
  for (const std::string& remark : recording.diagnosis.remarks) notes << qString(remark);
  setOrHide(*notes_, notes.join('\n'));
  origin_->hide();
  well_->hide();
}

}  // namespace memlane::ui
