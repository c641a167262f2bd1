#include "core/error.h"

#include "core/text.h"

namespace tintype {

std::string describe(const Problem& problem) {
    std::string line = problem.where.empty() ? problem.cause : problem.where + ": " + problem.cause;
    if (!problem.fix.empty()) line += "; " + problem.fix;
    return printable(line);
}

}  // namespace tintype
