// Compilers' names, turned into those that the user wrote.
#pragma once

#include <string>
#include <string_view>

namespace memlane::symbols {

/// "_Z5scaleIfEvPT_i" is "scale": qualified, with no template arguments, parameters or result.
std::string functionName(std::string_view symbol);
/// "_ZZ10countBandsPKiiPiE10blockBands" is "blockBands": qualified by namespaces, but not by its function.
std::string variableName(std::string_view symbol);

/// "std::vector<long int, std::allocator<long int> >" is "std::vector<long>".
std::string tidied(std::string name);
std::string withoutTemplateArguments(std::string_view name);

bool isIdentifierLetter(char letter);

}  // namespace memlane::symbols
