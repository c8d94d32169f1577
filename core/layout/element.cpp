// SPDX-License-Identifier: MIT
#include "core/layout/element.h"

#include <array>

namespace memlane::layout {
namespace {

using enum Element;

constexpr std::array kNumbers{Field{"", UInt8}, Field{"", Int16}, Field{"", Int32},
                              Field{"", Int64}, Field{"", Float}, Field{"", Double}};
constexpr std::array kComplexFloat{Field{"x", Float, 0}, Field{"y", Float, 4}};
constexpr std::array kComplexDouble{Field{"x", Double, 0}, Field{"y", Double, 8}};
constexpr std::array kFloat3{Field{"x", Float, 0}, Field{"y", Float, 4}, Field{"z", Float, 8}};
constexpr std::array kParticle{Field{"kind", UInt8, 0}, Field{"mass", Double, 8}, Field{"charge", Float, 16}};

constexpr std::span<const Field> number(Element scalar) { return {&kNumbers.at(static_cast<std::size_t>(scalar)), 1}; }

constexpr std::array kElements{
    ElementInfo{UInt8, "uint8", "uint8_t", 1, number(UInt8)},
    ElementInfo{Int16, "int16", "int16_t", 2, number(Int16)},
    ElementInfo{Int32, "int", "int", 4, number(Int32)},
    ElementInfo{Int64, "int64", "int64_t", 8, number(Int64)},
    ElementInfo{Float, "float", "float", 4, number(Float)},
    ElementInfo{Double, "double", "double", 8, number(Double)},
    ElementInfo{ComplexFloat, "complex-float", "cuFloatComplex", 8, kComplexFloat},
    ElementInfo{ComplexDouble, "complex", "cuDoubleComplex", 16, kComplexDouble},
    ElementInfo{Float3, "float3", "float3", 12, kFloat3},
    ElementInfo{Particle, "particle", "Particle", 24, kParticle},
};

}  // namespace

std::span<const ElementInfo> elements() { return kElements; }

const ElementInfo& infoOf(Element element) { return kElements.at(static_cast<std::size_t>(element)); }

}  // namespace memlane::layout
