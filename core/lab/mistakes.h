// The copy that a round trip makes, and the classic ways to get it wrong.
#pragma once

#include "core/lab/experiment.h"

namespace memlane::lab {

/// The one call that uploads the matrix, given the pitches in `reply`. None if it takes more, or a 3D call.
std::optional<CopyCall> rightUpload(const RoundTrip& trip, const Reply& reply);
/// The call that undoes `call`.
CopyCall reversed(CopyCall call);

struct Mistake {
  std::string_view name;   ///< on the command line
  std::string_view title;  ///< for people
  layout::Kind host;
  layout::Kind device;
  /// Spoils the right upload of a flat host matrix to that device layout.
  void (*spoil)(CopyCall& call, std::uint64_t elementSize);
};

std::span<const Mistake> mistakes();

/// The right round trip that `mistake` starts from, with the shape of `trip`. Running it tells the pitch.
RoundTrip settingFor(const Mistake& mistake, RoundTrip trip);
/// `reply` is that of `setting`.
RoundTrip commit(const Mistake& mistake, RoundTrip setting, const Reply& reply);

}  // namespace memlane::lab
