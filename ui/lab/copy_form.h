#pragma once

#include "core/lab/experiment.h"
#include "ui/lab/form.h"

namespace memlane::ui {

/// The arguments of one copy, in the order of the call.
class CopyForm : public Form {
 public:
  explicit CopyForm(std::function<void()> onEdit);

  /// None while the layouts are left to make their own calls.
  [[nodiscard]] std::optional<lab::CopyCall> call() const;
  /// Where no one call is right, `call` is none, and the fields hold a plain copy of `bytes` for the user to try.
  void display(const std::optional<lab::CopyCall>& call, std::uint64_t bytes);

 private:
  void showFieldsOfCall();

  QComboBox* function_;
  QComboBox* destination_;
  QSpinBox* destinationPitch_;
  QComboBox* source_;
  QSpinBox* sourcePitch_;
  QSpinBox* width_;
  QSpinBox* height_;
  QComboBox* direction_;
};

}  // namespace memlane::ui
