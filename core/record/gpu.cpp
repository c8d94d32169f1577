// SPDX-License-Identifier: MIT
#include "core/record/gpu.h"

#include "core/record/session.h"

namespace memlane::record {
namespace {

std::vector<RegisteredSymbol>& symbols() {
  static auto& all = *new std::vector<RegisteredSymbol>;
  return all;
}

}  // namespace

bool isBuiltFromSource() { return theSession != nullptr && theSession->executable.reportsAccesses; }

void enterRuntime() { ++thisThread.openCalls; }

void leaveRuntime() { thisThread.openCalls = std::max(thisThread.openCalls - 1, 0); }

bool isInsideLibrary() {
  const Entry entry;
  Session* session = recording();
  return session != nullptr && currentSite(*session).isInsideLibrary;
}

void noteOrder(const trace::Order& order, trace::StreamId stream) {
  Session* session = recording();
  if (session == nullptr) return;
  const Entry entry;
  const Lock lock;
  session->ordering.apply(session->lastCall, stream, order);
}

void registerSymbol(const RegisteredSymbol& symbol) {
  const Entry entry;
  const Lock lock;
  symbols().push_back(symbol);
  declareSymbol({symbol.name, symbol.kind, addressOf(symbol.standIn), 0, symbol.size});
}

std::vector<RegisteredSymbol> registeredSymbols() {
  const Entry entry;
  const Lock lock;
  return symbols();
}

}  // namespace memlane::record
