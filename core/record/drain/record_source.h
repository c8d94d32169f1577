#pragma once

#include "core/record/drain/descriptor.h"
#include "core/record/drain/scrubber.h"
#include "core/record/ring.h"

namespace memlane::record {

/// Owns the ring of one run, and turns what arrives in it into records.
class RecordSource {
 public:
  /// The values of `environment` are kept out of the records. Throws std::system_error.
  RecordSource(const Environment& environment, std::function<void(trace::RawRecord&&)> onRecord);
  RecordSource(const RecordSource&) = delete;
  RecordSource& operator=(const RecordSource&) = delete;
  ~RecordSource();

  /// By which other processes can open the ring while this object lives.
  [[nodiscard]] std::string path() const;
  [[nodiscard]] RingHeader& header() const { return *reinterpret_cast<RingHeader*>(memory_.data()); }

  /// Hands on what has arrived, and says whether anything had.
  bool drain();
  /// Ends the processes that the program left behind, and hands on the last records.
  void finish();

 private:
  void killUsers() const;

  Scrubber scrubber_;
  std::function<void(trace::RawRecord&&)> onRecord_;
  std::string name_;
  Descriptor file_;
  std::span<std::uint8_t> memory_;
  RingReader reader_;
  bool damaged_ = false;
  bool finished_ = false;
};

}  // namespace memlane::record
