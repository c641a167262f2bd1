#include "core/error.h"

#include "core/text.h"

namespace tintype {
namespace {

/// A name from a file may be megabytes long. The words on either side of it are kept.
std::string abridge(const std::string& text) {
    constexpr size_t longest = 4000, kept = 200;
    return text.size() <= longest ? text : text.substr(0, kept) + "..." + text.substr(text.size() - kept);
}

}  // namespace

std::string describe(const Problem& problem) {
    std::string line = problem.where.empty() ? "" : abridge(problem.where) + ": ";
    line += abridge(problem.cause);
    if (!problem.fix.empty()) line += "; " + abridge(problem.fix);
    return printable(line);
}

}  // namespace tintype
