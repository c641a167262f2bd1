#include "support/locales.h"

#include <fmt/core.h>

#include <cstdlib>

#include "core/text.h"

namespace tintype::test {

std::optional<std::vector<std::string>> build_turkish_locale(const Scratch& scratch) {
    const std::string command = fmt::format(
        "localedef -i tr_TR -f ISO-8859-9 {0}/tr_TR 2> /dev/null && "
        "[ \"$(LOCPATH={0} LC_ALL=tr_TR locale decimal_point)\" = , ]",
        shell_quote(scratch.path().string()));
    if (std::system(command.c_str()) != 0) return std::nullopt;
    return std::vector<std::string>{"LOCPATH=" + scratch.path().string(), "LC_ALL=tr_TR"};
}

}  // namespace tintype::test
