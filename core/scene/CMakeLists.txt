memlane_library(scene
  SOURCES
    address_map.cpp closeup.cpp glide.cpp inspection.cpp launch_shape.cpp levels.cpp overview.cpp
    arrangement.cpp arrows.cpp box.cpp caption.cpp cast.cpp diagram.cpp faces.cpp folding.cpp form.cpp list_box.cpp
    motion.cpp page.cpp recent_moments.cpp recording.cpp refusal.cpp remarks.cpp router.cpp scene.cpp slots.cpp stage.cpp
    table_box.cpp threads.cpp wording.cpp
  PUBLIC memlane::replay memlane::rules
  PRIVATE fmt::fmt)
