#include "cli/program.h"

int main(int count, char** arguments) { return tintype::cli::run_program({arguments, arguments + count}); }
