// SPDX-License-Identifier: MIT
// Records that describe the program: its sources, types, variables and kernels.
// Ids count from 1 in the order of writing; 0 means "none" or "not known".
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/layout/region.h"

namespace memlane::trace {

using SourceId = std::uint32_t;
using TypeId = std::uint32_t;
using StackId = std::uint32_t;
using KernelId = std::uint32_t;

/// One of the user's own files. Toolkit and system headers are never sources.
struct Source {
  SourceId id = 0;
  std::string path;  ///< as the user would write it; only ever shown, never opened
  std::string text;  ///< empty if the file could not be read
};

struct Location {
  SourceId source = 0;
  std::uint32_t line = 0;
  std::uint32_t column = 0;  ///< from 1; 0 if not known
  bool operator==(const Location&) const = default;
};

enum class TypeKind : std::uint8_t { Opaque, Bool, Char, Signed, Unsigned, Float, Pointer, Array, Struct, Union };

struct Member {
  std::string name;  ///< empty for a base class or an anonymous member
  TypeId type = 0;
  std::uint64_t offset = 0;
};

/// Qualifiers are dropped, typedefs take the kind of what they name, enums are integers and references are pointers.
/// `int[3][4]` is an array of 3 arrays of 4. A type may refer to one that is written later.
struct Type {
  TypeId id = 0;
  TypeKind kind = TypeKind::Opaque;
  std::string name;  ///< as C++ spells it: "size_t", "double**", "int[3][4]", "std::vector<float>"
  std::uint64_t size = 0;
  TypeId target = 0;        ///< what a pointer points to (0 for void), or an array's element
  std::uint64_t count = 0;  ///< an array's elements
  std::vector<Member> members;
  bool pointsToConst = false;
  bool isReference = false;
  bool hidesMembers = false;  ///< a library class such as std::vector, whose members' names mean nothing to the user
};

struct Variable {
  std::string name;
  TypeId type = 0;
  Address address = 0;
  Location declared;
  bool isParameter = false;
};

/// A call of one of the user's functions.
struct Frame {
  std::string function;             ///< qualified, without parameters
  Location location;                ///< not known without debug information
  layout::Range extent;             ///< the frame's bytes on the stack
  std::vector<Variable> variables;  ///< those in scope at `location` that live in memory
};

struct Stack {
  StackId id = 0;
  std::vector<Frame> frames;  ///< innermost first; library frames and generated launch stubs are left out
  /// The library function that the innermost frame called, if the step happened inside it ("thrust::sort", "memcpy").
  /// Empty where the user's code made the call itself, or through a thin wrapper such as cudaMalloc<T> or `new`.
  std::string library;
};

/// The user's global and static variables, the host's stand-ins for __device__ variables among them.
struct Globals {
  std::vector<Variable> variables;
};

struct Parameter {
  std::string name;  ///< empty if not known
  TypeId type = 0;
};

struct Kernel {
  KernelId id = 0;
  std::string name;  ///< qualified, without parameters
  std::vector<Parameter> parameters;
  Location location;  ///< not known for a library's kernel
};

}  // namespace memlane::trace
