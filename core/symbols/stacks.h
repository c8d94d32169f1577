#pragma once

#include <list>

#include "core/symbols/type_table.h"

namespace memlane::symbols {

class Modules {
 public:
  Module& add(const trace::RawModule& loaded) { return modules_.emplace_front(loaded); }
  /// Null if there is none. Of two that took the same addresses in turn, the later.
  Module* holding(Address address);
  /// 0 if no module with debug information has the function.
  Address addressOf(const std::string& function);

 private:
  std::list<Module> modules_;
};

struct ResolvedStack {
  trace::Stack stack;
  /// A heap call with this stack serves a library's own needs, as the CUDA runtime's and printf's do.
  bool heapIsLibrarys = false;
};

/// Turns recorded frames into the user's functions and their variables.
class Stacks {
 public:
  Stacks(Modules& modules, SourceFiles& sources, TypeTable& types)
      : modules_(&modules), sources_(&sources), types_(&types) {}

  ResolvedStack resolve(const trace::RawStack& raw);

 private:
  enum class Owner : std::uint8_t {
    User,
    Header,   ///< a library's code, compiled into the program
    Library,  ///< one that came ready-made
    Generated,
  };
  struct Local {
    Die entry;
    trace::Variable variable;  ///< without its type and address
    bool isDeclaredLater = false;
  };
  /// A call in progress: of a whole function, or of one that was inlined.
  struct Activation {
    Owner owner = Owner::Library;
    std::string function;
    trace::Location location;
    std::vector<Local> locals;
  };
  /// All that follows from a frame's pc alone.
  struct Site {
    const Module* module = nullptr;
    std::optional<Die> function;
    std::vector<Activation> activations;  ///< innermost first
  };

  const Site& siteAt(Address pc);
  std::vector<Activation> activationsIn(const Module& module, const std::vector<Die>& scopes, Address pc);
  void addLocals(const Die& scope, Activation& activation);
  trace::Frame frameOf(const Site& site, const Activation& activation, const trace::RawStack& stack,
                       const trace::RawFrame& raw);

  Modules* modules_;
  SourceFiles* sources_;
  TypeTable* types_;
  std::unordered_map<Address, Site> sites_;
};

}  // namespace memlane::symbols
