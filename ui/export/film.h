// The formats that move. Each plays every figure, and then rests on it for as long as its words take to read.
#pragma once

#include <QByteArray>
#include <QImage>
#include <functional>

#include "core/figure/view.h"

namespace memlane::ui {

/// The moments at which to draw a figure's motion; the last is its end.
std::vector<double> timesOf(const figure::Figure& figure, double framesASecond);

/// Hands over each picture that differs from the one before, with how long it stays. All are of one size.
void shootFilm(const std::vector<figure::Figure>& figures, figure::View view, double framesASecond,
               const std::function<void(const QImage&, double seconds)>& receive);

QByteArray gifOf(const std::vector<figure::Figure>& figures, const figure::View& view);
/// An MP4, made by the ffmpeg in PATH.
QByteArray videoOf(const std::vector<figure::Figure>& figures, const figure::View& view);
/// One HTML file that needs nothing else.
QByteArray webPageOf(const std::vector<figure::Figure>& figures, const figure::View& view);

}  // namespace memlane::ui
