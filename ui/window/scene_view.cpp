#include "ui/window/scene_view.h"

#include <QAction>
#include <QInputDialog>
#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>
#include <cmath>

#include "ui/paint/fonts.h"
#include "ui/paint/painter.h"
#include "ui/window/style.h"
#include "ui/window/thread_bar.h"

namespace memlane::ui {
namespace {

constexpr double kMargin = 16;
constexpr double kTopMargin = 14;
constexpr double kZoomInNotch = 1.25;

}  // namespace

SceneView::SceneView(Cursor& cursor, QWidget* parent)
    : QWidget(parent), cursor_(cursor), threads_(new ThreadBar(cursor, this)), job_([this](const QString& message) {
        picture_ = {};
        setPlaceholder("This step cannot be drawn: " + message);
      }) {
  setAccessibleName("Memory");
  setAttribute(Qt::WA_OpaquePaintEvent);
  setMouseTracking(true);
  setFocusPolicy(Qt::StrongFocus);
  setMinimumSize(480, 280);
  addActions();
  connect(&cursor, &Cursor::recordingChanged, this, [this] {
    view_.chosen.reset();

    depth_ = Depth::Lanes;
  });
  connect(&cursor, &Cursor::stepChanged, this, [this] {
    if (depth_ != Depth::Block) view_.chosen.reset();
    rebuild();
  });
  connect(threads_, &ThreadBar::focusChanged, this, [this] {
    placeThreadBar();
    if (threads_->focus() != view_.threads) rebuild();
  });
  connect(&cursor, &Cursor::shapesChanged, this, &SceneView::rebuild);
  connect(&cursor, &Cursor::timeChanged, this, qOverload<>(&QWidget::update));
  connect(&cursor, &Cursor::selectionChanged, this, &SceneView::bringSelectionIntoView);
}

void SceneView::addActions() {
  setContextMenuPolicy(Qt::ActionsContextMenu);
  ui::addAction(*this, "Zoom in", QKeySequence::ZoomIn, [this] {
    zoomByKey(2);
  })->setShortcuts({QKeySequence::ZoomIn, QKeySequence("Ctrl+=")});
  ui::addAction(*this, "Zoom out", QKeySequence::ZoomOut, [this] { zoomByKey(-2); });
  ui::addAction(*this, "Back to the lanes", QKeySequence("Ctrl+0"), [this] { goTo(Depth::Lanes); });
  ui::addAction(*this, "Padding to true scale", QKeySequence("Ctrl+T"), [this] {
    view_.trueScale = !view_.trueScale;
    rebuild();
  });
  QAction* shape =
      ui::addAction(*this, "Change the selected block's shape…", QKeySequence("Ctrl+Shift+T"), [this] { reshape(); });
  shape->setEnabled(false);
  connect(&cursor_, &Cursor::selectionChanged, shape,
          [this, shape] { shape->setEnabled(!cursor_.selection().empty()); });
}

void SceneView::setPlaceholder(const QString& text) {
  placeholder_ = text;
  update();
}

void SceneView::setBlocks(std::vector<Address> only, std::vector<Address> favoured) {
  view_.only = std::move(only);
  view_.favoured = std::move(favoured);
}

void SceneView::setSubtitle(const QString& text) {
  subtitle_ = text.toStdString();
  update();
}

double SceneView::magnification() const {
  return std::clamp(std::floor(std::min(width() / 1150.0, height() / 560.0) * 4) / 4, 1.0, 3.0);
}

scene::Size SceneView::room() const {
  return {std::floor((width() / magnification()) - (2 * kMargin)),
          std::floor((height() / magnification()) - kTopMargin - scene::kHeadingHeight - scene::kLegendHeight)};
}

QTransform SceneView::pictureTransform() const {
  const scene::Size size = picture_.diagram ? picture_.diagram->size() : room();
  const double fit = std::min({room().width / size.width, room().height / size.height, 1.0});
  return QTransform::fromScale(magnification(), magnification())
      .translate(kMargin, kTopMargin + scene::kHeadingHeight)
      .scale(fit, fit);
}

QPointF SceneView::widgetPoint(scene::Point point) const { return pictureTransform().map(QPointF(point.x, point.y)); }

scene::Point SceneView::picturePoint(QPointF point) const {
  point = pictureTransform().inverted().map(point);
  return {point.x(), point.y()};
}

void SceneView::rebuild() {
  view_.room = room();
  view_.threads = threads_->focus();
  view_.shapes = cursor_.shapes();
  job_.request([this, recording = cursor_.recording(), hasSteps = cursor_.hasSteps(), step = cursor_.step(),
                view = view_, depth = depth_] {
    Picture picture{step};
    if (!hasSteps) return std::function<void()>([this] { show({}); });
    if (depth == Depth::Map) picture.map = std::make_shared<scene::AddressMap>(*recording, step, view.room, measurer());
    if (depth == Depth::Block && view.chosen) {
      picture.closeup = scene::Closeup::of(recording, step, *view.chosen, view.shapes, measurer());
    }
    if (!picture.map && !picture.closeup)
      picture.diagram = std::make_shared<scene::Diagram>(recording, step, view, measurer());
    if (picture.diagram)
      picture.keys = scene::keysOf(picture.diagram->draw(0)) | scene::keysOf(picture.diagram->draw(1));
    picture.caption = picture.diagram ? picture.diagram->caption() : scene::captionOf(scene::Stage(*recording, step));
    picture.description = picture.diagram ? scene::descriptionOf(*picture.diagram) : picture.caption.title;
    return std::function<void()>([this, picture] { show(picture); });
  });
}

void SceneView::show(Picture picture) {
  const scene::Closeup* last = picture_.closeup.get();
  const scene::Closeup* next = picture.closeup.get();
  if (next != nullptr && (last == nullptr || last->block() != next->block() || last->columns() != next->columns())) {
    camera_ = next->fitted(room());
  }
  const bool follows = picture_.diagram && picture.step == picture_.step + 1 &&
                       &picture_.diagram->stage().recording() == cursor_.recording().get();
  earlier_ = follows ? picture_.diagram : nullptr;
  picture_ = std::move(picture);
  setAccessibleDescription(qString(picture_.description));
  update();
}

void SceneView::goTo(Depth depth) {
  depth_ = depth;
  notches_ = 0;
  rebuild();
}

void SceneView::bringSelectionIntoView() {
  update();
  if (cursor_.selection().empty()) return;
  const Address address = cursor_.selection().front().address;
  if (picture_.closeup && picture_.closeup->block().contains(address)) return;
  const scene::Box* box =
      picture_.diagram && !busy() ? scene::boxAt(picture_.diagram->arrangement(), address) : nullptr;
  if (box != nullptr && (box->cellNear(address).role != scene::Cell::Role::Strip || !box->isChip)) return;
  view_.chosen = address;
  goTo(Depth::Lanes);
}

void SceneView::reshape() {
  if (cursor_.selection().empty()) return;
  const Address address = cursor_.selection().front().address;
  const scene::Stage stage(*cursor_.recording(), cursor_.step());
  const replay::Block* block = stage.blockAt(address);
  if (block == nullptr) return;
  const std::string title = stage.titleOf(*block);
  bool accepted = false;
  const int columns = QInputDialog::getInt(this, "Shape", "Elements in a row (0 for the block's own shape)",
                                           static_cast<int>(scene::columnsIn(cursor_.shapes(), title)), 0,
                                           std::numeric_limits<int>::max(), 1, &accepted);
  if (!accepted) return;
  view_.chosen = address;
  cursor_.reshape({title, static_cast<std::uint64_t>(columns)});
}

void SceneView::zoom(double notches, QPointF about) {
  if (picture_.closeup && (notches > 0 || camera_.scale > picture_.closeup->fitted(room()).scale)) {
    camera_ = picture_.closeup->zoomed(camera_, room(), picturePoint(about), std::pow(kZoomInNotch, notches));
    return update();
  }
  notches_ += notches;
  if (std::abs(notches_) < 1 || busy()) return;
  if (notches_ < 0) return goTo(picture_.closeup ? Depth::Lanes : Depth::Map);
  if (const std::optional<layout::Range> bytes = bytesAt(about)) view_.chosen = bytes->address;
  goTo(picture_.diagram && bytesAt(about) ? Depth::Block : Depth::Lanes);
}

/// Without a mouse, zooming is into the selection, or else into what the step touches.
void SceneView::zoomByKey(double notches) {
  QPointF about = rect().center();
  if (picture_.diagram) {
    const scene::Arrangement& arrangement = picture_.diagram->arrangement();
    const scene::Box* box =
        cursor_.selection().empty() ? nullptr : scene::boxAt(arrangement, cursor_.selection().front().address);
    for (const scene::Box& other : arrangement.boxes) {
      if (box == nullptr && other.item->rank == scene::Rank::Touched && other.item->kind == scene::Item::Kind::Live)
        box = &other;
    }
    if (box != nullptr) about = widgetPoint(box->cells.front().rect.centre());
  }
  zoom(notches, about);
}

std::optional<layout::Range> SceneView::bytesAt(QPointF point) const {
  const scene::Point at = picturePoint(point);
  if (picture_.closeup) return picture_.closeup->hit(camera_, room(), at);
  if (const auto address = picture_.map ? picture_.map->hit(at) : std::nullopt) return layout::Range{*address, 1};
  if (const auto hit = picture_.diagram ? picture_.diagram->hit(at) : std::nullopt) return hit->bytes;
  return std::nullopt;
}

void SceneView::paintEvent(QPaintEvent* /*event*/) {
  const Theme& theme = currentTheme();
  QPainter painter(this);
  painter.fillRect(rect(), QColor(theme.background));
  scene::Shapes shapes;
  // Until the next step is laid out, the last one stays as it ended.
  if (picture_.diagram) {
    const double time = picture_.step == cursor_.step() ? cursor_.time() : 1;
    const double seconds = time * scene::Motion::seconds(picture_.diagram->stage().step());
    const bool glides = earlier_ && cursor_.playing();
    shapes = picture_.diagram->draw(time, cursor_.selection(),
                                    glides ? scene::Glide(earlier_->arrangement(), seconds) : scene::Glide());
    if (seconds >= scene::Glide::kSeconds) earlier_.reset();
  }
  if (picture_.closeup) shapes = picture_.closeup->draw(camera_, room(), cursor_.selection());
  if (picture_.map) shapes = picture_.map->shapes();
  if (shapes.empty()) {
    painter.setPen(theme.line(scene::Tone::Muted));
    painter.setFont(fontOf(scene::Font::Body));
    if (!cursor_.hasSteps() || !busy())
      painter.drawText(rect().adjusted(60, 0, -60, 0), Qt::AlignCenter | Qt::TextWordWrap, placeholder_);
    return;
  }
  painter.setTransform(pictureTransform());
  paintShapes(painter, shapes, theme);

  scene::Shapes frame;
  const scene::Caption caption{picture_.caption.title, subtitle_.empty() ? picture_.caption.subtitle : subtitle_};
  scene::append(frame, scene::headingOf(caption, room().width, measurer()), {kMargin, kTopMargin});
  scene::append(frame,
                scene::legendOf(picture_.diagram ? picture_.keys : scene::keysOf(shapes), room().width, measurer()),
                {kMargin, kTopMargin + scene::kHeadingHeight + room().height});
  painter.setTransform(QTransform::fromScale(magnification(), magnification()));
  paintShapes(painter, frame, theme);
}

void SceneView::placeThreadBar() {
  threads_->adjustSize();
  threads_->move(width() - threads_->width() - static_cast<int>(kMargin * magnification()),
                 static_cast<int>(kTopMargin) - 4);
}

void SceneView::resizeEvent(QResizeEvent* /*event*/) {
  placeThreadBar();
  rebuild();
}

bool SceneView::event(QEvent* event) {
  if (event->type() != QEvent::ToolTip || !cursor_.hasSteps()) return QWidget::event(event);
  const std::string users = scene::usersText(cursor_.recording()->history.step(cursor_.step()), pointedAt_);
  QToolTip::showText(static_cast<QHelpEvent*>(event)->globalPos(), qString(users), this);
  return true;
}

void SceneView::wheelEvent(QWheelEvent* event) {
  zoom(event->angleDelta().y() / static_cast<double>(QWheelEvent::DefaultDeltasPerStep), event->position());
}

void SceneView::mousePressEvent(QMouseEvent* event) {
  if (event->button() != Qt::LeftButton) return;
  draggedFrom_ = event->position();
  dragged_ = false;
}

void SceneView::mouseMoveEvent(QMouseEvent* event) {
  constexpr double kSlack = 3;
  if (draggedFrom_ && picture_.closeup &&
      (dragged_ || (event->position() - *draggedFrom_).manhattanLength() > kSlack)) {
    camera_ = picture_.closeup->panned(camera_, room(), picturePoint(event->position()) - picturePoint(*draggedFrom_));
    draggedFrom_ = event->position();
    dragged_ = true;
    return update();
  }
  const layout::Range bytes = bytesAt(event->position()).value_or(layout::Range{});
  setCursor(bytes.size > 0 ? Qt::PointingHandCursor : Qt::ArrowCursor);
  if (std::exchange(pointedAt_, bytes) != bytes) Q_EMIT pointedAt(bytes);
}

void SceneView::mouseReleaseEvent(QMouseEvent* event) {
  if (!std::exchange(draggedFrom_, std::nullopt) || dragged_) return;
  const std::optional<layout::Range> bytes = bytesAt(event->position());
  const auto hit = picture_.diagram ? picture_.diagram->hit(picturePoint(event->position())) : std::nullopt;
  const bool onPadding =
      hit && hit->cell != nullptr && hit->cell->role == scene::Cell::Role::Padding && hit->item->form.padded();
  cursor_.select(bytes ? std::vector{*bytes} : std::vector<layout::Range>{});
  if (!onPadding) return;
  view_.trueScale = !view_.trueScale;
  rebuild();
}

void SceneView::mouseDoubleClickEvent(QMouseEvent* event) { zoom(2, event->position()); }

void SceneView::keyPressEvent(QKeyEvent* event) {
  constexpr double kPan = 80;
  const int across = (event->key() == Qt::Key_Right ? 1 : 0) - (event->key() == Qt::Key_Left ? 1 : 0);
  const int down = (event->key() == Qt::Key_Down ? 1 : 0) - (event->key() == Qt::Key_Up ? 1 : 0);
  if (event->key() == Qt::Key_Escape) {
    cursor_.select({});
    goTo(Depth::Lanes);
  } else if (event->key() == Qt::Key_Space) {
    cursor_.playing() ? cursor_.pause() : cursor_.play();
  } else if (picture_.closeup && (across != 0 || down != 0)) {
    camera_ = picture_.closeup->panned(camera_, room(), {-across * kPan, -down * kPan});
    update();
  } else if (across != 0) {
    across > 0 ? cursor_.stepForward() : cursor_.stepBack();
  } else {
    QWidget::keyPressEvent(event);
  }
}

}  // namespace memlane::ui
