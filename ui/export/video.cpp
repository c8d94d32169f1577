#include <QFile>
#include <QProcess>
#include <QStandardPaths>
#include <QTemporaryDir>

#include "ui/export/film.h"

namespace memlane::ui {

QByteArray videoOf(const std::vector<figure::Figure>& figures, const figure::View& view) {
  constexpr int kFramesASecond = 25;

  const QString ffmpeg = QStandardPaths::findExecutable("ffmpeg");
  if (ffmpeg.isEmpty()) {
    throw std::runtime_error(
        "an MP4 needs ffmpeg, which is not in PATH; install it (sudo apt install ffmpeg), or export a GIF or HTML");
  }
  const QTemporaryDir folder;
  if (!folder.isValid()) throw std::runtime_error("there is no temporary folder for the video");

  QProcess process;
  process.setWorkingDirectory(folder.path());
  const auto start = [&](QSize size) {
    // Players want H.264 with halved colour, which needs even sides.
    process.start(ffmpeg,
                  {"-loglevel", "error", "-f", "rawvideo", "-pixel_format", "bgr0", "-video_size",
                   QString("%1x%2").arg(size.width()).arg(size.height()), "-framerate", QString::number(kFramesASecond),
                   "-i", "-", "-vf", "pad=ceil(iw/2)*2:ceil(ih/2)*2,format=yuv420p", "-preset", "veryfast", "-movflags",
                   "+faststart", "video.mp4"});
  };
  bool isFirst = true;
  shootFilm(figures, view, kFramesASecond, [&](const QImage& image, double seconds) {
    if (std::exchange(isFirst, false)) start(image.size());
    for (int frame = 0; frame < qRound(seconds * kFramesASecond) && process.state() != QProcess::NotRunning; ++frame) {
      process.write(reinterpret_cast<const char*>(image.constBits()), image.sizeInBytes());
      while (process.bytesToWrite() > 0 && process.waitForBytesWritten(-1)) {
      }
    }
  });
  process.closeWriteChannel();
  process.waitForFinished(-1);
  QFile video(folder.filePath("video.mp4"));
  if (process.exitStatus() != QProcess::NormalExit || process.exitCode() != 0 || !video.open(QIODevice::ReadOnly)) {
    throw std::runtime_error("ffmpeg failed: " + process.readAllStandardError().trimmed().toStdString());
  }
  return video.readAll();
}

}  // namespace memlane::ui
