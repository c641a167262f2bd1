#include "import/mitsuba/plugin.h"

#include <fmt/core.h>

#include <cmath>
#include <set>

#include "core/text.h"
#include "scene/geometry/mesh_ops.h"

namespace tintype::mitsuba {
namespace {

template <class Type>
std::optional<Type> value_of(const Property* property, std::string_view tag) {
    if (property == nullptr) return std::nullopt;
    if (const Type* value = property->as<Type>()) return *value;
    property->fail("has the wrong type", fmt::format("write it as <{}>", tag));
}

void warn_of_unused(const Plugin& plugin, std::set<const Plugin*>& seen, Warnings& warnings) {
    if (!seen.insert(&plugin).second) return;
    for (const Property& property : plugin.properties) {
        const Plugin* nested = property.plugin();
        if (property.used) {
            if (nested != nullptr) warn_of_unused(*nested, seen, warnings);
        } else if (!plugin.replaced && plugin.kind != "scene") {  // a scene may declare what it never uses
            const std::string what = property.name.empty() && nested != nullptr ? fmt::format("<{}>", nested->kind)
                                                                                : fmt::format("\"{}\"", property.name);
            warnings.add({property.where, fmt::format("{} in the {} {} is ignored", what, plugin.type, plugin.kind)});
        }
    }
}

}  // namespace

void Property::fail(std::string_view complaint, std::string fix) const {
    throw Error({where, fmt::format("\"{}\" {}", name, complaint), std::move(fix)});
}

const Property* Plugin::find(std::string_view name) const {
    const Property* last = nullptr;  // a repeated property replaces the earlier one
    for (const Property& property : properties) {
        if (property.name != name) continue;
        property.used = true;
        last = &property;
    }
    return last;
}

const Property& Plugin::require(std::string_view name) const {
    if (const Property* property = find(name)) return *property;
    fail(fmt::format("the {} {} has no \"{}\"", type, kind, name), "add it");
}

bool Plugin::boolean(std::string_view name, bool fallback) const {
    return value_of<bool>(find(name), "boolean").value_or(fallback);
}

std::optional<double> Plugin::number(std::string_view name, Range range) const {
    const Property* property = find(name);
    const std::optional<double> value = value_of<double>(property, "float");
    if (value && !(*value >= range.least && *value <= range.most)) {
        property->fail(fmt::format("is {}, which is out of range", *value),
                       fmt::format("use a value from {} to {}", range.least, range.most));
    }
    return value;
}

std::optional<int64_t> Plugin::integer(std::string_view name, Range range) const {
    const std::optional<double> value = number(name, range);
    if (!value) return std::nullopt;
    if (*value != std::floor(*value)) require(name).fail("is not a whole number");
    return static_cast<int64_t>(*value);
}

std::optional<glm::dvec3> Plugin::vector(std::string_view name) const {
    return value_of<glm::dvec3>(find(name), "vector");
}

std::optional<std::string> Plugin::text(std::string_view name) const {
    return value_of<std::string>(find(name), "string");
}

std::string Plugin::filename() const { return *value_of<std::string>(&require("filename"), "string"); }

std::string_view Plugin::keyword(std::string_view name, std::initializer_list<std::string_view> choices) const {
    const std::optional<std::string> written = text(name);
    if (!written) return *choices.begin();
    if (const auto* found = std::ranges::find(choices, lower_case(*written)); found != choices.end()) return *found;
    require(name).fail(fmt::format("cannot be \"{}\"", *written), "use one of " + join(choices));
}

glm::dmat4 Plugin::transform(std::string_view name) const {
    return value_of<glm::dmat4>(find(name), "transform").value_or(glm::dmat4(1));
}

glm::dmat4 Plugin::to_world() const {
    const glm::dmat4 matrix = transform("to_world");
    if (const Property* property = find("to_world")) check_transform(matrix, property->where);
    return matrix;
}

std::vector<const Plugin*> Plugin::children(std::string_view of_kind) const {
    std::vector<const Plugin*> found;
    for (const Property& property : properties) {
        if (property.plugin() == nullptr || property.plugin()->kind != of_kind) continue;
        property.used = true;
        found.push_back(property.plugin());
    }
    return found;
}

const Plugin* Plugin::child(std::string_view of_kind) const {
    const std::vector<const Plugin*> found = children(of_kind);
    if (found.size() > 1) fail(fmt::format("the {} {} has more than one <{}>", type, kind, of_kind), "keep one");
    return found.empty() ? nullptr : found.front();
}

void Plugin::ignore(std::initializer_list<std::string_view> names) const {
    for (const std::string_view name : names) find(name);
}

void Plugin::replace(std::string_view instead, Warnings& warnings) const {
    warnings.add({where, fmt::format("the {} \"{}\" is not supported; {}", kind, type, instead)});
    replaced = true;
}

void Plugin::fail(std::string cause, std::string fix) const { throw Error({where, std::move(cause), std::move(fix)}); }

std::string snake_case(std::string_view name) {
    const auto is_upper = [](char letter) { return letter >= 'A' && letter <= 'Z'; };
    std::string spaced;
    for (size_t i = 0; i < name.size(); ++i) {
        if (i > 0 && is_upper(name[i]) && !is_upper(name[i - 1])) spaced += '_';
        spaced += name[i];
    }
    return lower_case(spaced);
}

void warn_of_unused(const Plugin& plugin, Warnings& warnings) {
    std::set<const Plugin*> seen;
    warn_of_unused(plugin, seen, warnings);
}

}  // namespace tintype::mitsuba
