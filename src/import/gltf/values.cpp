#include "import/gltf/values.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace tintype::gltf {

float ValueReader::number(const Json& field, double fallback, Range range) const {
    const double value = field.number(fallback), allowed = std::clamp(value, range.lowest, range.highest);
    constexpr double rounding = 1e-5;  // exporters write 1.0000001 for 1
    if (field && std::abs(value - allowed) > rounding) {
        warnings_.add(field.problem(fmt::format("{} is out of range, so {:.6g} is used", value, allowed)));
    }
    return static_cast<float>(allowed);
}

glm::vec3 ValueReader::color(const Json& field, double fallback, Range range, bool has_alpha) const {
    if (field && field.size() != 3 && field.size() != 4) {
        field.fail(fmt::format("a colour has 3 or 4 numbers, not {}", field.size()),
                   field.size() > 4 ? decimal_point_fix : "add the rest");
    }
    if (field.size() == 4 && !has_alpha) {
        warnings_.add(field.problem("a colour has a fourth number, which is ignored", decimal_point_fix));
    }
    return {number(field.at(0), fallback, range), number(field.at(1), fallback, range),
            number(field.at(2), fallback, range)};
}

}  // namespace tintype::gltf
