#include <sstream>

#include "tests/kernel/probes.h"

namespace memlane::testing {
namespace {

/// "{a,b}" in the code stands for each of its choices, and "T" for each of `types`, which is also what it stands for in
/// the signature: the result's type, then the operands'. The operands are appended to code that names none.
/// A vector of PTX is written "<a, b>".
struct Row {
  const char* family;
  const char* code;
  const char* signature;
  const char* types = "T";
  double relativeError = 0;
  double absoluteError = 0;
};

constexpr const char* kIntegers = "u16 s16 u32 s32 u64 s64";
constexpr const char* kAllIntegers = "u8 s8 u16 s16 u32 s32 u64 s64";
constexpr const char* kWords = "u32 s32 u64 s64";
constexpr const char* kHalves = "f16 f16x2 bf16 bf16x2";

constexpr Row kRows[] = {
    {"integer", "{add,sub,mul.lo,mul.hi,min,max,div,rem}.T", "T T T", kIntegers},
    {"integer", "{mad.lo,mad.hi,sad}.T", "T T T T", kIntegers},
    {"integer", "{abs,neg}.T", "T T", "s16 s32 s64"},
    {"integer", "{add,sub}.sat.T", "T T T", "s32"},
    {"integer", "{mad,mad24}.hi.sat.T", "T T T T", "s32"},
    {"integer", "mul.wide.T", "u32 T T", "u16 s16"},
    {"integer", "mul.wide.T", "u64 T T", "u32 s32"},
    {"integer", "mad.wide.T", "u32 T T u32", "u16 s16"},
    {"integer", "mad.wide.T", "u64 T T u64", "u32 s32"},
    {"integer", "mul24.{lo,hi}.T", "T T T", "u32 s32"},
    {"integer", "mad24.{lo,hi}.T", "T T T T", "u32 s32"},
    {"integer", "{dp4a,dp2a.lo,dp2a.hi}.T.{u32,s32}", "T T T T", "u32 s32"},
    {"integer", "vabsdiff4.T.T.T{,.add,.sat}", "T T T T", "u32 s32"},
    {"carry", "add.cc.T t, a, b; addc.cc.T t, c, e; addc.T d, t, t", "T T T T T", kWords},
    {"carry", "sub.cc.T t, a, b; subc.cc.T t, c, e; subc.T d, t, a", "T T T T T", kWords},
    {"carry", "mad.{lo,hi}.cc.T t, a, b, c; madc.{lo,hi}.cc.T t, a, e, t; madc.hi.T d, b, e, t", "T T T T T",
     "u32 s64"},
    {"bits", "{and,or,xor}.T", "T T T", "pred b16 b32 b64"},
    {"bits", "not.T", "T T", "pred b16 b32 b64"},
    {"bits", "cnot.T", "T T", "b16 b32 b64"},
    {"bits", "lop3.T d, a, b, c, {0x1a,0x96,0xe8}", "T T T T", "b32"},
    {"bits", "shl.T", "T T count", "b16 b32 b64"},
    {"bits", "shr.T", "T T count", kIntegers},
    {"bits", "shf.{l,r}.{clamp,wrap}.T", "T T T count", "b32"},
    {"bits", "{popc,clz}.T", "u32 T", "b32 b64"},
    {"bits", "brev.T", "T T", "b32 b64"},
    {"bits", "bfind{,.shiftamt}.T", "u32 T", kWords},
    {"bits", "sub.s32 x, c, e; fns.T d, a, b, x", "T T lane few few", "b32"},
    {"bits", "bfe.T", "T T count count", kWords},
    {"bits", "bfi.T", "T T T count count", "b32 b64"},
    {"bits", "szext.{clamp,wrap}.T", "T T count", "u32 s32"},
    {"bits", "bmsk.{clamp,wrap}.T", "T count count", "b32"},
    {"bits", "prmt.T{,.f4e,.b4e,.rc8,.ecl,.ecr,.rc16}", "T T T T", "b32"},
    {"float", "{add,sub,mul,div}.{rn,rz,rm,rp}.T", "T T T", "f32 f64"},
    {"float", "{add,mul}.rn{.ftz,.sat,.ftz.sat}.T", "T T T", "f32"},
    {"float", "div.rn.ftz.T", "T T T", "f32"},
    {"float", "fma.{rn,rz,rm,rp}.T", "T T T T", "f32 f64"},
    {"float", "fma.rn.{ftz,sat}.T", "T T T T", "f32"},
    {"float", "{sqrt,rcp}.{rn,rz,rm,rp}.T", "T T", "f32 f64"},
    {"float", "{abs,neg}.T", "T T", "f32 f64"},
    {"float", "{abs,neg,sqrt.rn,rcp.rn}.ftz.T", "T T", "f32"},
    {"float", "{min,max,copysign}.T", "T T T", "f32 f64"},
    {"float", "{min,max}.{ftz,NaN}.T", "T T T", "f32"},
    {"contraction", "mul.T t, a, b; {add,sub}.T d, t, c", "T T T T", "f32 f64 f16"},
    {"contraction", "mul.T t, a, b; {add,sub}.T d, c, t", "T T T T", "f32 f64"},
    {"contraction", "mul.rn.T t, a, b; add.T d, t, c", "T T T T", "f32"},
    {"half", "{add,sub,mul,min,max,min.NaN,max.NaN}.T", "T T T", kHalves},
    {"half", "fma.rn{,.relu}.T", "T T T T", kHalves},
    {"half", "{abs,neg}.T", "T T", kHalves},
    {"half", "{add,mul}.{ftz,sat}.T", "T T T", "f16 f16x2"},
    {"approximate", "{rcp,sqrt,rsqrt,ex2}.approx{,.ftz}.T", "T T", "f32", 0x1p-22, 0x1p-149},
    {"approximate", "div.{approx,full}{,.ftz}.T", "T T T", "f32", 0x1p-22, 0x1p-149},
    {"approximate", "lg2.approx{,.ftz}.T", "T T", "f32", 0x1p-22, 0x1p-22},
    {"approximate", "{sin,cos}.approx.T", "T moderate32", "f32", 0, 0x1p-20},
    {"approximate", "tanh.approx.T", "T T", "f32", 0x1p-11},
    {"approximate", "{ex2,tanh}.approx.T", "T moderate16", "f16", 0x1p-9},
    {"approximate", "rsqrt.approx.T", "T T", "f64", 0x1p-50},
    {"approximate", "{rcp,rsqrt}.approx.ftz.T", "T T", "f64", 0x1p-19},
    {"comparison", "setp.{eq,ne,lt,le,gt,ge}.T", "pred T T", "u16 s16 u32 s32 u64 s64 f16 bf16 f32 f64"},
    {"comparison", "setp.{lo,ls,hi,hs}.T", "pred T T", "u32"},
    {"comparison", "setp.{equ,neu,ltu,leu,gtu,geu,num,nan}.T", "pred T T", "f16 f32 f64"},
    {"comparison", "setp.lt.{and,or,xor}.T p|d, a, b, !c", "pred T T pred", "s32 f32 f16x2"},
    {"comparison", "setp.eq.ftz.T", "pred T T", "f16 f32"},
    {"comparison", "set.le.{u32,f32}.T", "u32 T T", "s16 u64 f32"},
    {"comparison", "set.gt.T.T", "T T T", kHalves},
    {"comparison", "set.gt.u32.T", "u32 T T", "f16 f16x2"},
    {"comparison", "selp.T", "T T T pred", "b16 f32 s64"},
    {"comparison", "slct.b64.T", "b64 b64 b64 T", "s32 f32"},
    {"comparison", "testp.{finite,infinite,number,notanumber,normal,subnormal}.T", "pred T", "f32 f64"},
    {"conversion", "cvt.{u8,s8,u16,s16}.T", "u16 T", kAllIntegers},
    {"conversion", "cvt.{u8,s16,u32,s32}.T", "u32 T", "s8 u16 s32 u64"},
    {"conversion", "cvt.{u64,s64}.T", "u64 T", kAllIntegers},
    {"conversion", "cvt.sat.{u8,s8,u16,s16}.T", "u16 T", kWords},
    {"conversion", "cvt.sat.{u32,s32}.T", "u32 T", "u64 s64"},
    {"conversion", "cvt.sat.u64.T", "u64 T", "s16 s32 s64"},
    {"conversion", "cvt.{rn,rz,rm,rp}.f32.T", "f32 T", "s8 u16 u32 s32 u64 s64 f64"},
    {"conversion", "cvt.{rn,rz,rm,rp}.f64.T", "f64 T", kWords},
    {"conversion", "cvt.{rn,rz,rm,rp}.{f16,bf16}.T", "f16 T", "s16 u32 s64 f32 f64"},
    {"conversion", "cvt.{rni,rzi,rmi,rpi}.{u32,s32}.T", "u32 T", "f16 bf16 f32 f64"},
    {"conversion", "cvt.{rni,rzi,rmi,rpi}.{u64,s64}.T", "u64 T", "f16 f32 f64"},
    {"conversion", "cvt.{rni,rzi}.{u8,s8,u16,s16}.T", "u16 T", "f16 f32 f64"},
    {"conversion", "cvt.{rni,rzi,rmi,rpi}.T.T", "T T", "f16 bf16 f32 f64"},
    {"conversion", "cvt.{sat,ftz,rpi.ftz}.T.T", "T T", "f32"},
    {"conversion", "cvt.f32.T", "f32 T", "f16 bf16"},
    {"conversion", "cvt.f64.T", "f64 T", "f16 f32"},
    {"conversion", "cvt.{rn,rz}{,.relu}.T.f32", "T f32 f32", "f16x2 bf16x2"},
    {"conversion", "cvt.rna.tf32.T", "u32 T", "f32"},
    {"conversion", "mov.b64 <x, y>, a; mov.b64 d, <y, b>", "b64 b64 b32"},
    {"conversion", "mov.b64 d, <a, b, c, e>", "b64 b16 b16 b16 b16"},
    {"warp", "shfl.sync.{up,down,bfly,idx}.T d|p, a, b, {0,31,0x181f,0x1000}, -1; @p not.T d, d", "T T count", "b32"},
    {"warp", "vote.sync.{all,any,uni}.pred d, {,!}a, -1", "pred pred"},
    {"warp", "vote.sync.ballot.b32 d, a, -1", "b32 pred"},
    {"warp", "match.any.sync.b32 d, a, -1", "b32 few"},
    {"warp", "match.any.sync.b64 d, a, -1", "b32 b64"},
    {"warp", "match.all.sync.b32 d|p, b, -1; @p add.u32 d, d, 5", "b32 count few"},
    {"warp", "redux.sync.{add,min,max}.T d, a, -1", "T T", "u32 s32"},
    {"warp", "redux.sync.{and,or,xor}.T d, a, -1", "T T", "b32"},
    {"warp", "mov.u32 d, %{laneid,lanemask_eq,lanemask_lt,lanemask_le,lanemask_gt,lanemask_ge,dynamic_smem_size}",
     "u32"},
    {"atomic", "st.b32 [%out], a; atom.{add,inc,dec,min,max}.T t, [%out], b; ld.b32 d, [%out]; add.u32 d, d, t",
     "T T T", "u32"},
    {"atomic", "st.T [%out], a; red.{min,max}.T [%out], b; ld.T d, [%out]", "T T T", "s32 u64 s64"},
    {"atomic", "st.T [%out], a; atom.{and,or,xor,exch}.T t, [%out], b; ld.T d, [%out]", "T T T", "b32 b64"},
    {"atomic", "st.T [%out], a; atom.cas.T t, [%out], b, c; ld.T d, [%out]", "T T T T", "b16 b32 b64"},
    {"atomic", "st.T [%out], a; atom.global.add.T t, [%out], b; ld.T d, [%out]", "T T T", "u64 f32 f64"},
    {"atomic", "st.b32 [%out], a; atom.add.noftz.T t, [%out], b; ld.b32 d, [%out]", "T T T", "f16x2 bf16x2"},
    {"atomic", "st.b16 [%out], a; atom.add.noftz.T t, [%out], b; ld.b16 d, [%out]", "T T T", "f16 bf16"},
    {"memory", "ld.T d, [%in+4]", "u64 u64", "u8 s8 u16 s16 u32 s32"},
    {"memory", "ld.v2.T <y, x>, [%in]; sub.u32 d, x, y", "u32 u64", "u8 s8 u16 s16 u32"},
};

std::vector<std::string> wordsOf(const std::string& text) {
  std::istringstream stream(text);
  std::vector<std::string> words;
  for (std::string word; stream >> word;) words.push_back(word);
  return words;
}

std::string replaced(std::string text, char placeholder, const std::string& value) {
  for (std::size_t at = 0; (at = text.find(placeholder, at)) != std::string::npos; at += value.size()) {
    text.replace(at, 1, value);
  }
  return text;
}

void expand(const std::string& pattern, std::vector<std::string>& expansions) {
  const std::size_t open = pattern.find('{');
  if (open == std::string::npos) {
    expansions.push_back(pattern);
    return;
  }
  const std::size_t close = pattern.find('}', open);
  std::istringstream choices(pattern.substr(open + 1, close - open - 1) + ",");
  for (std::string choice; std::getline(choices, choice, ',');) {
    expand(pattern.substr(0, open) + choice + pattern.substr(close + 1), expansions);
  }
}

Probe probeOf(const Row& row, std::string code, const std::string& type) {
  const std::vector<std::string> signature = wordsOf(replaced(row.signature, 'T', type));
  if (code.find(' ') == std::string::npos) code += std::string(" d, a, b, c, e").substr(0, 3 * signature.size() - 1);
  code = replaced(replaced(replaced(code, 'T', type), '<', "{"), '>', "}");
  return {row.family,       code, signature[0], {signature.begin() + 1, signature.end()}, row.relativeError,
          row.absoluteError};
}

}  // namespace

std::vector<Probe> instructionProbes() {
  std::vector<Probe> probes;
  for (const Row& row : kRows) {
    std::vector<std::string> codes;
    expand(row.code, codes);
    for (const std::string& code : codes) {
      for (const std::string& type : wordsOf(row.types)) probes.push_back(probeOf(row, code, type));
    }
  }
  return probes;
}

}  // namespace memlane::testing
