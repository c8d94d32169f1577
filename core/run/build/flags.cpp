#include "core/run/build/flags.h"

#include <algorithm>
#include <array>
#include <boost/algorithm/string/split.hpp>
#include <charconv>

#include "core/run/run.h"
#include "core/symbols/file_text.h"

namespace memlane::run {
namespace {

enum class Value : std::uint8_t {
  None,
  Separate,  ///< the next word, or after `=`
  Joined,    ///< those, or straight after the name
  Suffix,    ///< only straight after the name, and may be empty
};

using Apply = void (*)(Flags& flags, const std::string& value);

struct Option {
  std::string_view names;  ///< each followed by a space
  Value value = Value::None;
  Apply apply = nullptr;  ///< none if it is passed on
};

void readInto(Flags& flags, const Words& arguments, Dialect dialect);

void drop(Flags& /*flags*/, const std::string& /*value*/) {}

template <Flags::Goal goal>
void aimAt(Flags& flags, const std::string& /*value*/) {
  flags.goal = goal;
}

template <std::string Flags::* field>
void set(Flags& flags, const std::string& value) {
  flags.*field = value;
}

template <Words Flags::* field>
void add(Flags& flags, const std::string& value) {
  (flags.*field).push_back(value);
}

void define(Flags& flags, const std::string& value) {
  const std::size_t equals = value.find('=');
  flags.macros += "#undef " + value.substr(0, value.find_first_of("=(")) + "\n#define " + value.substr(0, equals);
  flags.macros += " " + (equals == std::string::npos ? "1" : value.substr(equals + 1)) + "\n";
}

void undefine(Flags& flags, const std::string& value) { flags.macros += "#undef " + value + "\n"; }

/// nvcc takes lists, as in -lcublas,curand.
template <Apply apply>
void forEach(Flags& flags, const std::string& value) {
  const bool isList = value.find_first_of("\"'( ") == std::string::npos;
  for (const std::string& item : isList ? splitQuoted(value, ",") : Words{value}) apply(flags, item);
}

void nameArchitecture(Flags& flags, const std::string& value) {
  const int number = architectureIn(value);
  if (number != 0 && (flags.architecture == 0 || number < flags.architecture)) flags.architecture = number;
}

void passToLinker(Flags& flags, const std::string& word) {
  const bool writesElsewhere = word.starts_with("--dependency-file=") || word.starts_with("-Map=");
  const bool strips = word == "-s" || word == "-S" || word.starts_with("--strip-");
  if (!writesElsewhere && !strips) append(flags.forLinker, {"-Xlinker", word});
}

/// nvcc's lists may be split by spaces too, since it hands them to a shell.
template <Dialect dialect>
void passListToLinker(Flags& flags, const std::string& list) {
  Words words;
  boost::split(words, list, [](char letter) { return letter == ',' || (dialect == Dialect::Nvcc && letter == ' '); });
  for (const std::string& word : words) {
    if (!word.empty()) passToLinker(flags, word);
  }
}

void passToHost(Flags& flags, const std::string& value) { readInto(flags, splitQuoted(value, ", "), Dialect::Host); }

void setRelocatable(Flags& flags, const std::string& value) { flags.relocatable = value != "false"; }

void compileRelocatable(Flags& flags, const std::string& /*value*/) {
  flags.goal = Flags::Goal::Objects;
  flags.relocatable = true;
}

constexpr auto kNvccOptions = std::to_array<Option>({
    {"-dc --device-c ", Value::None, compileRelocatable},
    {"-dw --device-w --compile ", Value::None, aimAt<Flags::Goal::Objects>},
    {"-dlink --device-link ", Value::None, aimAt<Flags::Goal::DeviceLink>},
    {"-lib --lib ", Value::None, aimAt<Flags::Goal::Library>},
    {"-ptx --ptx -cubin --cubin -fatbin --fatbin -cuda --cuda --preprocess -dryrun --dryrun ", Value::None,
     aimAt<Flags::Goal::Other>},
    {"-G --device-debug --debug -lineinfo --generate-line-info -keep --keep -save-temps --save-temps -link --link "
     "-run --run -dlto --dlink-time-opt -lto --lto --profile -src-in-ptx --source-in-ptx --verbose -objtemp ",
     Value::None, drop},
    {"-keep-dir --keep-dir -cudart --cudart -cudadevrt --cudadevrt -Werror --Werror -dopt --dopt -t --threads "
     "-Xnvlink --nvlink-options -Xfatbin -code --gpu-code ",
     Value::Separate, drop},
    {"-arch --gpu-architecture -gencode --generate-code ", Value::Separate, nameArchitecture},
    {"-rdc --relocatable-device-code ", Value::Separate, setRelocatable},
    {"-ccbin --compiler-bindir ", Value::Separate, set<&Flags::hostCompiler>},
    {"-odir --output-directory ", Value::Separate, set<&Flags::outputFolder>},
    {"-Xcompiler --compiler-options ", Value::Separate, passToHost},
    {"-Xlinker --linker-options ", Value::Separate, passListToLinker<Dialect::Nvcc>},
    {"--output-file ", Value::Separate, set<&Flags::output>},
    {"--optimize ", Value::Separate, set<&Flags::optimisation>},
    {"--x ", Value::Separate, set<&Flags::language>},
    {"--pre-include ", Value::Separate, forEach<add<&Flags::preIncludes>>},
    {"--system-include ", Value::Separate, forEach<add<&Flags::systemFolders>>},
    {"-Xptxas --ptxas-options -Xcudafe -Xcicc -maxrregcount --maxrregcount -ftz --ftz -prec-div --prec-div -prec-sqrt "
     "--prec-sqrt -fmad --fmad -default-stream --default-stream -diag-error --diag-error -diag-suppress "
     "--diag-suppress -diag-warn --diag-warn -ftemplate-depth --ftemplate-depth -m --machine -ldir "
     "--libdevice-directory -static-global-template-stub --static-global-template-stub -split-compile --split-compile ",
     Value::Separate},
    {"-D --define-macro ", Value::Joined, forEach<define>},
    {"-U --undefine-macro ", Value::Joined, forEach<undefine>},
    {"-I --include-path ", Value::Joined, forEach<add<&Flags::includeFolders>>},
    {"-L --library-path ", Value::Joined, forEach<add<&Flags::libraryFolders>>},
    {"-l --library ", Value::Joined, forEach<add<&Flags::libraries>>},
});

/// The host compiler's, which hold for nvcc too unless it has its own.
constexpr auto kHostOptions = std::to_array<Option>({
    {"-c ", Value::None, aimAt<Flags::Goal::Objects>},
    {"-shared --shared -r ", Value::None, aimAt<Flags::Goal::Library>},
    {"-E -S -M -MM -fsyntax-only ", Value::None, aimAt<Flags::Goal::Other>},
    {"-MD -MMD -MP -s -static -pg -v --coverage -pedantic-errors ", Value::None, drop},
    {"-std --std ", Value::Separate, set<&Flags::standard>},
    {"-Xlinker ", Value::Separate, passToLinker},
    {"-include ", Value::Separate, add<&Flags::preIncludes>},
    {"-MF -MT -MQ ", Value::Joined, drop},
    {"-o ", Value::Joined, set<&Flags::output>},
    {"-x ", Value::Joined, set<&Flags::language>},
    {"-isystem -idirafter ", Value::Joined, add<&Flags::systemFolders>},
    {"-iquote ", Value::Joined, add<&Flags::quoteFolders>},
    {"-D ", Value::Joined, define},
    {"-U ", Value::Joined, undefine},
    {"-I ", Value::Joined, add<&Flags::includeFolders>},
    {"-L ", Value::Joined, add<&Flags::libraryFolders>},
    {"-l ", Value::Joined, add<&Flags::libraries>},
    {"-O ", Value::Suffix,
     [](Flags& flags, const std::string& level) { flags.optimisation = level.empty() ? "1" : level; }},
    {"-Wl, ", Value::Suffix, passListToLinker<Dialect::Host>},
    {"-g -Werror -flto -fsanitize -fuse-ld -fdiagnostics-color -fdebug-prefix-map -ffile-prefix-map ", Value::Suffix,
     drop},
});

/// One flag with its value, or an input.
struct Argument {
  const Option* option = nullptr;
  std::string value;
  Words words;
};

/// How much of `word` is the option's name; 0 if it is another option.
std::size_t nameLength(const Option& option, std::string_view word) {
  for (std::string_view names = option.names; !names.empty();) {
    const std::string_view name = names.substr(0, names.find(' '));
    names.remove_prefix(name.size() + 1);
    if (!word.starts_with(name)) continue;
    const bool joins = option.value >= Value::Joined && !name.starts_with("--");
    if (word == name || joins || (option.value != Value::None && word[name.size()] == '=')) return name.size();
  }
  return 0;
}

/// Reads the argument at `at`, and moves past it.
Argument next(const Words& arguments, std::size_t& at, Dialect dialect) {
  const std::string& word = arguments[at++];
  using Table = std::span<const Option>;
  for (const Table table : {dialect == Dialect::Nvcc ? Table(kNvccOptions) : Table(), Table(kHostOptions)}) {
    for (const Option& option : table) {
      const std::size_t length = nameLength(option, word);
      if (length == 0) continue;
      if (length < word.size()) return {&option, word.substr(length + (word[length] == '=' ? 1 : 0)), {word}};
      if (option.value == Value::None || option.value == Value::Suffix) return {&option, "", {word}};
      if (at == arguments.size()) throw RequestError(word + " needs a value");
      const std::string& value = arguments[at++];
      return {&option, value, {word, value}};
    }
  }
  return {nullptr, word, {word}};
}

void readInto(Flags& flags, const Words& arguments, Dialect dialect) {
  for (std::size_t at = 0; at < arguments.size();) {
    const Argument argument = next(arguments, at, dialect);
    if (argument.option != nullptr && argument.option->apply != nullptr) {
      argument.option->apply(flags, argument.value);
    } else if (argument.words[0] == "--param" && at < arguments.size()) {
      flags.forHost.push_back("--param=" + arguments[at++]);
    } else if (argument.words[0].starts_with('-')) {
      append(dialect == Dialect::Nvcc ? flags.forNvcc : flags.forHost, argument.words);
    } else {
      flags.inputs.push_back(argument.value);
    }
  }
}

}  // namespace

Flags parseFlags(const Words& arguments, Dialect dialect) {
  Flags flags;
  readInto(flags, arguments, dialect);
  return flags;
}

Words expandResponseFiles(const Words& arguments, const std::filesystem::path& folder) {
  constexpr Option kOptionsFile{"-optf --options-file ", Value::Separate};
  Words expanded;
  for (std::size_t at = 0; at < arguments.size(); ++at) {
    const std::string& word = arguments[at];
    const std::size_t length = nameLength(kOptionsFile, word);
    const bool isSeparate = length > 0 && length == word.size() && at + 1 < arguments.size();
    std::optional<std::string> text;
    if (isSeparate) {
      text = symbols::fileText(folder / arguments[at + 1]);
    } else if (word.size() > length && (length > 0 || word.starts_with('@'))) {
      text = symbols::fileText(folder / word.substr(length + 1));
    }
    append(expanded, text ? splitQuoted(*text) : Words{word});
    if (text && isSeparate) ++at;
  }
  return expanded;
}

int architectureIn(std::string_view text) {
  int number = 0;
  const std::string_view digits = text.substr(text.find('_') + 1);
  std::from_chars(digits.data(), digits.data() + digits.size(), number);
  return number;
}

Words withoutArchitecturesBelow(int lowest, const Words& arguments) {
  constexpr Option kArchitecture{"-arch --gpu-architecture -code --gpu-code -gencode --generate-code ",
                                 Value::Separate};
  Words kept;
  for (std::size_t at = 0; at < arguments.size();) {
    const Argument argument = next(arguments, at, Dialect::Nvcc);
    const int number = nameLength(kArchitecture, argument.words[0]) > 0 ? architectureIn(argument.value) : 0;
    if (number == 0 || number >= lowest) append(kept, argument.words);
  }
  return kept;
}

}  // namespace memlane::run
