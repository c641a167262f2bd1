#include "checkpoint/attributes.h"

#include "film/channels.h"

namespace tintype {
namespace {

std::string full_name(std::string_view name) { return fmt::format("{}{}", attribute_prefix, name); }

}  // namespace

Error bad_attribute(std::string_view name, std::string_view fault) {
    return Error({"", fmt::format("its header is damaged: {} {}", full_name(name), fault), use_the_original});
}

void AttributeWriter::put(std::string_view name, ExrAttribute value) {
    attributes_[full_name(name)] = std::move(value);
}

bool AttributeReader::has(std::string_view name) const { return attributes_.contains(full_name(name)); }

const ExrAttribute& AttributeReader::find(std::string_view name) const {
    if (!has(name)) throw bad_attribute(name, "is missing");
    return attributes_.at(full_name(name));
}

double AttributeReader::bounded(std::string_view name, double value, Interval bounds) {
    if (value >= bounds.least && value <= bounds.most) return value;  // phrased so that NaN is rejected too
    throw bad_attribute(name, fmt::format("is {}, which is out of range", value));
}

void AttributeReader::vector(std::string_view name, glm::dvec3& value) const {
    constexpr double farthest = 1e30;  // its square is finite
    value = get<glm::dvec3>(name);
    for (int axis = 0; axis < 3; ++axis) bounded(name, value[axis], {-farthest, farthest});
}

}  // namespace tintype
