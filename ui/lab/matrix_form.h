#pragma once

#include "ui/lab/experimenter.h"
#include "ui/lab/form.h"

namespace memlane::ui {

/// The matrix, its two layouts and the device.
class MatrixForm : public Form {
 public:
  explicit MatrixForm(std::function<void()> onEdit);

  [[nodiscard]] lab::RoundTrip trip() const;
  [[nodiscard]] DeviceWish wish() const;
  void display(const lab::RoundTrip& trip);
  /// While comparing, the two layouts are those of the left and the right picture, not of host and device.
  void setComparing(bool comparing);

 private:
  QSpinBox* rows_;
  QSpinBox* columns_;
  QSpinBox* depth_;
  QComboBox* ragged_;
  QComboBox* element_;
  QComboBox* host_;
  QComboBox* memory_;
  QComboBox* device_;
  QComboBox* runsOn_;
};

}  // namespace memlane::ui
