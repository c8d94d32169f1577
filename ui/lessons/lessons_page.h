#pragma once

#include <stop_token>

#include "core/lessons/library.h"
#include "ui/window/main_window.h"

class QStackedLayout;

namespace memlane::ui {

class Gallery;
class Player;

/// The start page: the gallery, or the lesson that was chosen from it.
class LessonsPage : public Page {
 public:
  /// Adds itself to the window, with its command for saving a run as a lesson.
  explicit LessonsPage(MainWindow& window);
  ~LessonsPage() override;

  QWidget* makeTools() override;
  [[nodiscard]] bool takes(const QString& path) const override;
  void open(const QString& path) override;
  [[nodiscard]] std::pair<figure::Deck, std::size_t> slides() override;

 private:
  QWidget* makeFront();
  void choose(const lessons::Entry& entry);
  void record(const std::filesystem::path& source);
  void showSlide(const figure::Slide& slide);
  void showGallery();
  void say(const QString& text);

  MainWindow& window_;
  QStackedLayout* faces_;
  Gallery* gallery_;
  Player* player_;
  QLabel* notice_;
  std::stop_source stop_;
  LatestJob opening_;
};

}  // namespace memlane::ui
