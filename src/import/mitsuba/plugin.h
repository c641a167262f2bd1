#pragma once

#include <glm/mat4x4.hpp>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "core/warnings.h"
#include "import/mitsuba/search_path.h"
#include "import/spectra.h"

// A Mitsuba scene is a graph of plugins, each with a type and a list of properties. The accessors check what they
// return, and note which properties were asked for, so that the rest can be named in warnings.

namespace tintype::mitsuba {

struct Plugin;

struct Rgb {
    glm::dvec3 value{0};
};

/// The same at every wavelength, which as light is not the same as a grey Rgb.
struct FlatSpectrum {
    double value = 0;
    bool is_white = false;  // but before Mitsuba 2 it was
};

using SampledSpectrum = std::vector<SpectralSample>;

using Value =
    std::variant<bool, double, std::string, glm::dvec3, glm::dmat4, Rgb, FlatSpectrum, SampledSpectrum, const Plugin*>;

struct Property {
    std::string name;  // a nested plugin may have none
    std::string where;
    Value value;
    mutable bool used = false;

    template <class Type>
    const Type* as() const {
        return std::get_if<Type>(&value);
    }
    const Plugin* plugin() const { return as<const Plugin*>() ? *as<const Plugin*>() : nullptr; }

    /// `complaint` follows the property's name.
    [[noreturn]] void fail(std::string_view complaint, std::string fix = "") const;
};

/// Inclusive. The default leaves room to square a value in a float.
struct Range {
    double least = -1e18, most = 1e18;
};

inline constexpr Range non_negative{.least = 0};
inline constexpr Range positive{.least = 1e-18};

struct Plugin {
    std::string kind;  // the tag: "bsdf"
    std::string type;  // "roughplastic"
    std::string id;
    std::string where;
    const SearchPath* folders = nullptr;
    std::vector<Property> properties;
    bool before_version_2 = false;
    mutable bool replaced = false;

    /// Null if it is absent.
    const Property* find(std::string_view name) const;
    const Property& require(std::string_view name) const;

    bool boolean(std::string_view name, bool fallback) const;
    std::optional<double> number(std::string_view name, Range range = {}) const;
    std::optional<int64_t> integer(std::string_view name, Range range) const;
    std::optional<glm::dvec3> vector(std::string_view name) const;
    std::optional<std::string> text(std::string_view name) const;
    std::string filename() const;

    /// One of `choices`, in lower case; the first if it is absent.
    std::string_view keyword(std::string_view name, std::initializer_list<std::string_view> choices) const;

    /// The identity if it is absent.
    glm::dmat4 transform(std::string_view name) const;

    /// "to_world", which must be affine and invertible.
    glm::dmat4 to_world() const;

    /// The plugins of one kind that are nested or referred to, whatever their names.
    std::vector<const Plugin*> children(std::string_view of_kind) const;

    /// As `children`, where there can be one at most. Null if there is none.
    const Plugin* child(std::string_view of_kind) const;

    /// Passes over, without a warning, properties that do not change what the image converges to.
    void ignore(std::initializer_list<std::string_view> names) const;

    /// Warns that this type is not supported and what happens `instead`. Its properties then need no warnings.
    void replace(std::string_view instead, Warnings& warnings) const;

    [[noreturn]] void fail(std::string cause, std::string fix = "") const;
};

/// A name from before Mitsuba 2 in today's form: "intIOR" becomes "int_ior".
std::string snake_case(std::string_view name);

/// Names each property that nothing asked for, in `plugin` and in all that it made use of.
void warn_of_unused(const Plugin& plugin, Warnings& warnings);

}  // namespace tintype::mitsuba
