#include "ui/lab/matrix_form.h"

#include <QComboBox>
#include <QSpinBox>

#include "ui/paint/fonts.h"

namespace memlane::ui {
namespace {

using run::DeviceChoice;

constexpr auto kDevices = std::to_array<std::pair<std::string_view, DeviceWish>>({
    {"a GPU, if any", {DeviceChoice::Auto}},
    {"emulated", {DeviceChoice::Emulated}},
    {"model: 32 B pitch", {DeviceChoice::Emulated, 32}},
});

template <class Table, class Name>
QStringList namesIn(const Table& table, Name name) {
  QStringList names;
  for (const auto& entry : table) names << qString(std::invoke(name, entry));
  return names;
}

}  // namespace

MatrixForm::MatrixForm(std::function<void()> onEdit) : Form(std::move(onEdit)) {
  const QStringList layouts = namesIn(layout::kinds(), &layout::KindInfo::title);
  quietly([&] {
    addHeading("MATRIX");
    rows_ = addNumber("Rows", 1, lab::kMostRows);
    columns_ = addNumber("Columns", 1, lab::kMostBytes);
    depth_ = addNumber("Slices", 1, lab::kMostRows);
    ragged_ = addChoice("Row lengths", {"equal", "ragged"});
    element_ = addChoice("Element", namesIn(layout::elements(), &layout::ElementInfo::typeName));
    addHeading("LAYOUT");
    host_ = addChoice("Host", layouts);
    device_ = addChoice("Device", layouts);
    memory_ = addChoice("Host memory", namesIn(buffers::kHostMemories, buffers::nameOf));
    runsOn_ = addChoice("Runs on", namesIn(kDevices, &decltype(kDevices)::value_type::first));
  });
  display({});
}

lab::RoundTrip MatrixForm::trip() const {
  return {.element = static_cast<layout::Element>(element_->currentIndex()),
          .rows = static_cast<std::uint64_t>(rows_->value()),
          .columns = static_cast<std::uint64_t>(columns_->value()),
          .depth = static_cast<std::uint64_t>(depth_->value()),
          .ragged = ragged_->currentIndex() == 1,
          .host = static_cast<layout::Kind>(host_->currentIndex()),
          .memory = static_cast<buffers::Memory>(memory_->currentIndex()),
          .device = static_cast<layout::Kind>(device_->currentIndex())};
}

DeviceWish MatrixForm::wish() const { return kDevices.at(runsOn_->currentIndex()).second; }

void MatrixForm::display(const lab::RoundTrip& trip) {
  quietly([&] {
    element_->setCurrentIndex(static_cast<int>(trip.element));
    rows_->setValue(static_cast<int>(trip.rows));
    columns_->setValue(static_cast<int>(trip.columns));
    depth_->setValue(static_cast<int>(trip.depth));
    ragged_->setCurrentIndex(trip.ragged ? 1 : 0);
    host_->setCurrentIndex(static_cast<int>(trip.host));
    memory_->setCurrentIndex(static_cast<int>(trip.memory));
    device_->setCurrentIndex(static_cast<int>(trip.device));
  });
}

void MatrixForm::setComparing(bool comparing) {
  relabel(*host_, comparing ? "Left" : "Host");
  relabel(*device_, comparing ? "Right" : "Device");
}

}  // namespace memlane::ui
