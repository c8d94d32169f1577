#include "app/memlane/commands.h"

int main(int count, char** words) { return memlane::cli::runCommandLine({words + 1, words + count}); }
