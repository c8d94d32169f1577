#include "ui/lab/copy_form.h"

#include <QComboBox>
#include <QFormLayout>
#include <QSpinBox>

#include "core/lab/saved_program.h"
#include "ui/paint/fonts.h"

namespace memlane::ui {
namespace {

enum Function : int { OwnCalls, Memcpy, Memcpy2d };

constexpr int kMost = std::numeric_limits<int>::max();

template <class Choice>
QStringList spellingsUpTo(Choice last) {
  QStringList names;
  for (int choice = 0; choice <= static_cast<int>(last); ++choice)
    names << qString(lab::spell(static_cast<Choice>(choice)));
  return names.replaceInStrings("cudaMemcpy", "");
}

}  // namespace

CopyForm::CopyForm(std::function<void()> onEdit) : Form(std::move(onEdit)) {
  const QStringList operands = spellingsUpTo(lab::Operand::AddressOfDevice);
  addHeading("COPY");
  function_ = addChoice("Call", {"as the layouts need", "cudaMemcpy", "cudaMemcpy2D"});
  destination_ = addChoice("dst", operands);
  destinationPitch_ = addNumber("dpitch", 0, kMost);
  source_ = addChoice("src", operands);
  sourcePitch_ = addNumber("spitch", 0, kMost);
  width_ = addNumber("width", 0, kMost);
  height_ = addNumber("height", 0, kMost);
  direction_ = addChoice("kind", spellingsUpTo(trace::Direction::Inferred));
  connect(function_, &QComboBox::currentIndexChanged, this, &CopyForm::showFieldsOfCall);
  showFieldsOfCall();
}

void CopyForm::showFieldsOfCall() {
  const int function = function_->currentIndex();
  for (QWidget* field : {destinationPitch_, sourcePitch_, height_}) rows().setRowVisible(field, function == Memcpy2d);
  for (QWidget* field : std::initializer_list<QWidget*>{destination_, source_, width_, direction_}) {
    rows().setRowVisible(field, function != OwnCalls);
  }
  relabel(*width_, function == Memcpy2d ? "width" : "count");
}

std::optional<lab::CopyCall> CopyForm::call() const {
  if (function_->currentIndex() == OwnCalls) return std::nullopt;
  const auto number = [](const QSpinBox* field) { return static_cast<std::uint64_t>(field->value()); };
  return lab::CopyCall{.is2d = function_->currentIndex() == Memcpy2d,
                       .destination = static_cast<lab::Operand>(destination_->currentIndex()),
                       .destinationPitch = number(destinationPitch_),
                       .source = static_cast<lab::Operand>(source_->currentIndex()),
                       .sourcePitch = number(sourcePitch_),
                       .width = number(width_),
                       .height = number(height_),
                       .direction = static_cast<trace::Direction>(direction_->currentIndex())};
}

void CopyForm::display(const std::optional<lab::CopyCall>& call, std::uint64_t bytes) {
  const lab::CopyCall shown = call.value_or(lab::CopyCall{.width = bytes});
  const auto set = [](QSpinBox* field, std::uint64_t value) {
    field->setValue(static_cast<int>(std::min<std::uint64_t>(value, kMost)));
  };
  quietly([&] {
    function_->setCurrentIndex(!call ? OwnCalls : shown.is2d ? Memcpy2d : Memcpy);
    destination_->setCurrentIndex(static_cast<int>(shown.destination));
    source_->setCurrentIndex(static_cast<int>(shown.source));
    direction_->setCurrentIndex(static_cast<int>(shown.direction));
    set(destinationPitch_, shown.is2d ? shown.destinationPitch : shown.width);
    set(sourcePitch_, shown.is2d ? shown.sourcePitch : shown.width);
    set(width_, shown.width);
    set(height_, shown.height);
  });
}

}  // namespace memlane::ui
