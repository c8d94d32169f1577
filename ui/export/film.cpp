#include "ui/export/film.h"

#include <cmath>

#include "ui/export/stills.h"

namespace memlane::ui {

std::vector<double> timesOf(const figure::Figure& figure, double framesASecond) {
  const auto count = static_cast<int>(std::ceil(figure.seconds() * framesASecond));
  std::vector<double> times(count + 1, 1.0);
  for (int frame = 0; frame < count; ++frame) times[frame] = static_cast<double>(frame) / count;
  return times;
}

void shootFilm(const std::vector<figure::Figure>& figures, figure::View view, double framesASecond,
               const std::function<void(const QImage&, double seconds)>& receive) {
  if (!view.pixels) throw std::invalid_argument("a worksheet does not move; export it as a PDF");
  view.transparent = false;
  QImage held;
  double seconds = 0;
  for (const figure::Figure& figure : figures) {
    for (const double time : timesOf(figure, framesASecond)) {
      QImage image = imageOf(figure.at(time), view);
      if (!held.isNull() && image != held) receive(held, std::exchange(seconds, 0));
      held = std::move(image);
      seconds += time < 1 ? 1 / framesASecond : figure.readingSeconds();
    }
  }
  receive(held, seconds);
}

}  // namespace memlane::ui
