#include <QFile>
#include <QProcess>
#include <QStandardPaths>
#include <QTemporaryDir>

#include "ui/export/film.h"

namespace memlane::ui {

QByteArray videoOf(const std::vector<figure::Figure>& figures, const figure::View& view) {
  constexpr int kFramesASecond = 25;
  constexpr int kQuickCompression = 85;
  const QString ffmpeg = QStandardPaths::findExecutable("ffmpeg");
  if (ffmpeg.isEmpty()) {
    throw std::runtime_error(
        "an MP4 needs ffmpeg, which is not in PATH; install it (sudo apt install ffmpeg), or export a GIF or HTML");
  }
  const QTemporaryDir folder;
  const auto check = [&](bool written) {
    if (!written) throw std::runtime_error("the video's frames could not be written to a temporary folder");
  };
  check(folder.isValid());

  // A list of stills with their durations spares drawing, and piping, the long rests frame by frame.
  QString list = "ffconcat version 1.0\n";
  int count = 0;
  shootFilm(figures, view, kFramesASecond, [&](const QImage& image, double seconds) {
    check(image.save(folder.filePath(QString("%1.png").arg(++count)), "PNG", kQuickCompression));
    list += QString("file %1.png\nduration %2\n").arg(count).arg(seconds);
  });
  list += QString("file %1.png\n").arg(count);  // the last duration counts only if something follows
  QFile listFile(folder.filePath("frames.txt"));
  check(listFile.open(QIODevice::WriteOnly) && listFile.write(list.toUtf8()) == list.size() && listFile.flush());

  // Players want H.264 with halved colour, which needs even sides.
  const QString filters = QString("pad=ceil(iw/2)*2:ceil(ih/2)*2,format=yuv420p,fps=%1").arg(kFramesASecond);
  QProcess process;
  process.setWorkingDirectory(folder.path());
  process.start(ffmpeg, {"-nostdin", "-loglevel", "error", "-f", "concat", "-i", "frames.txt", "-vf", filters,
                         "-preset", "veryfast", "-movflags", "+faststart", "video.mp4"});
  QFile video(folder.filePath("video.mp4"));
  if (!process.waitForFinished(-1) || process.exitStatus() != QProcess::NormalExit || process.exitCode() != 0 ||
      !video.open(QIODevice::ReadOnly)) {
    throw std::runtime_error("ffmpeg failed: " + process.readAllStandardError().trimmed().toStdString());
  }
  return video.readAll();
}

}  // namespace memlane::ui
