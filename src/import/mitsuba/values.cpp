#include "import/mitsuba/values.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <glm/ext/matrix_transform.hpp>

#include "core/text.h"
#include "image/image.h"

namespace tintype::mitsuba {
namespace {

/// Three numbers, or one for all three.
glm::dvec3 read_triple(const Element& element, const char* attribute) {
    const std::vector<double> values = element.numbers(attribute, {1, 3});
    return values.size() == 1 ? glm::dvec3(values[0]) : glm::dvec3(values[0], values[1], values[2]);
}

/// From "value", or from those of "x", "y" and "z" that are there.
glm::dvec3 read_xyz(const Element& element, double fallback) {
    if (element.has("value") && (element.has("x") || element.has("y") || element.has("z"))) {
        element.fail(fmt::format("<{}> has both \"value\" and a single axis", element.tag()), "keep one");
    }
    if (element.has("value")) return read_triple(element, "value");
    const auto component = [&](const char* axis) { return element.has(axis) ? element.number(axis) : fallback; };
    return {component("x"), component("y"), component("z")};
}

bool read_boolean(const Element& element) {
    const std::string word = lower_case(trim(element.text("value")));
    if (word != "true" && word != "false")
        element.fail(fmt::format("\"{}\" is not a boolean", word), "use true or false");
    return word == "true";
}

/// Also in the form #rrggbb of Mitsuba 0.6.
glm::dvec3 read_color(const Element& element) {
    const std::string text = element.text("value");
    if (text.size() == 7 && text.front() == '#') {
        uint32_t bits = 0;
        const char* end = text.data() + text.size();
        if (std::from_chars(text.data() + 1, end, bits, 16).ptr == end) {
            return glm::dvec3(bits >> 16, (bits >> 8) & 0xff, bits & 0xff) / 255.0;
        }
    }
    return read_triple(element, "value");
}

Rgb read_srgb(const Element& element) {
    const glm::vec3 encoded = read_color(element);
    return {srgb_to_linear(encoded)};
}

Value read_spectrum(const Element& element) {
    const std::string text = element.text("value");
    if (text.find(':') != std::string::npos) {
        const std::vector<double> pairs = parse_numbers(text, ",:", element.where());
        if (std::ssize(pairs) == 2 * std::ranges::count(text, ':')) return to_spectrum(pairs, element.where());
        element.fail("the spectrum is not a list of pairs",
                     "write each as wavelength:value" + decimal_comma_hint(text));
    }
    if (element.numbers("value", {1, 3}).size() == 3) return Rgb{read_triple(element, "value")};  // Mitsuba 0.6
    return FlatSpectrum{element.number("value")};
}

/// Mitsuba 0.6's <blackbody temperature="5000K" scale="1"/>.
Rgb read_blackbody(const Element& element) {
    const std::vector<double> kelvin = parse_numbers(element.text("temperature"), "Kk", element.where());
    if (kelvin.size() != 1 || kelvin[0] < 1 || kelvin[0] > 1e9) element.fail("the temperature is not one in kelvin");
    const double scale = element.has("scale") ? element.number("scale") : 1;
    return {scale * glm::max(blackbody_to_rgb(kelvin[0]), 0.0)};
}

/// Rodrigues' formula.
glm::dmat4 read_rotation(const Element& element, Warnings& warnings) {
    const glm::dvec3 written = read_xyz(element, 0), axis = glm::normalize(written);
    if (!(glm::length(written) > 0)) element.fail("the rotation has no axis", "add one, such as y=\"1\"");
    const double angle = glm::radians(element.number("angle"));
    if (std::abs((glm::length(written) - 1) * angle) > 1e-5) warnings.note(Correction::mitsuba_rotation_axis);
    const glm::dmat3 cross_with_axis(0, axis.z, -axis.y, -axis.z, 0, axis.x, axis.y, -axis.x, 0);
    glm::dmat3 rotation = (1 - std::cos(angle)) * glm::outerProduct(axis, axis) + std::sin(angle) * cross_with_axis;
    for (int i = 0; i < 3; ++i) rotation[i][i] += std::cos(angle);
    return rotation;
}

/// Turns +z towards the target and +x to the left.
glm::dmat4 read_look_at(const Element& element) {
    element.allow_only({"origin", "target", "up"});
    const glm::dvec3 origin = read_triple(element, "origin"), target = read_triple(element, "target");
    if (origin == target) element.fail("the origin and the target are the same point", "move one of them");
    const glm::dvec3 forward = glm::normalize(target - origin);

    glm::dvec3 up = element.has("up") ? read_triple(element, "up") : glm::dvec3(0);
    if (up == glm::dvec3(0)) up = axes_around(forward)[0];
    if (!(glm::length(glm::cross(up, forward)) > 1e-12 * glm::length(up))) {
        element.fail("\"up\" lies along the line from the origin to the target", "choose another, or leave it out");
    }
    const glm::dvec3 left = glm::normalize(glm::cross(up, forward));
    return {glm::dvec4(left, 0), glm::dvec4(glm::cross(forward, left), 0), glm::dvec4(forward, 0),
            glm::dvec4(origin, 1)};
}

/// Written row by row.
glm::dmat4 read_matrix(const Element& element) {
    const std::vector<double> values = element.numbers("value", {16, 9});
    const int side = values.size() == 16 ? 4 : 3;
    glm::dmat4 matrix(1);
    for (int i = 0; i < side * side; ++i) matrix[i % side][i / side] = values[i];
    return matrix;
}

glm::dmat4 read_transform_step(const Element& element, Warnings& warnings) {
    const std::string tag = element.tag();
    element.allow_no_children();
    if (tag == "matrix") return read_matrix(element);
    if (tag == "lookat") return read_look_at(element);
    if (tag == "rotate") {
        element.allow_only({"x", "y", "z", "value", "angle"});
        return read_rotation(element, warnings);
    }
    if (tag != "translate" && tag != "scale") {
        element.fail(fmt::format("<{}> cannot be part of a transform", tag),
                     "use translate, rotate, scale, matrix or lookat");
    }
    element.allow_only({"x", "y", "z", "value"});
    return tag == "scale" ? glm::scale(glm::dmat4(1), read_xyz(element, 1))
                          : glm::translate(glm::dmat4(1), read_xyz(element, 0));
}

/// The first step acts first.
glm::dmat4 read_transform(const Element& element, Warnings& warnings) {
    glm::dmat4 transform(1);
    for (const Element& step : element.children()) transform = read_transform_step(step, warnings) * transform;
    return transform;
}

}  // namespace

std::optional<Value> read_value(const Element& element, Warnings& warnings) {
    const std::string tag = element.tag();
    if (tag == "float" || tag == "integer") return element.number("value");
    if (tag == "boolean") return read_boolean(element);
    if (tag == "string") return element.text("value");
    if (tag == "transform") return read_transform(element, warnings);
    if (tag == "rgb") return Rgb{read_color(element)};
    if (tag == "srgb") return read_srgb(element);
    if (tag == "spectrum") return read_spectrum(element);
    if (tag == "blackbody") return read_blackbody(element);
    if (tag != "point" && tag != "vector") return std::nullopt;
    element.allow_only({"name", "x", "y", "z", "value"});
    return read_xyz(element, 0);
}

SampledSpectrum to_spectrum(const std::vector<double>& pairs, const std::string& where) {
    if (pairs.size() < 4 || pairs.size() % 2 != 0) {
        throw Error({where, "the spectrum is incomplete", "give two or more wavelengths, each with a value"});
    }
    SampledSpectrum spectrum;
    for (size_t i = 0; i < pairs.size(); i += 2) {
        if (i > 0 && pairs[i] <= pairs[i - 2]) throw Error({where, "the spectrum's wavelengths do not increase"});
        spectrum.push_back({.nanometres = pairs[i], .value = pairs[i + 1]});
    }
    return spectrum;
}

glm::dmat3 axes_around(glm::dvec3 z) {
    const double sign = std::copysign(1.0, z.z), a = -1 / (sign + z.z);
    const glm::dvec3 x(1 + sign * z.x * z.x * a, sign * z.x * z.y * a, -sign * z.x);
    return {x, glm::cross(z, x), z};
}

glm::dmat3 unscaled(const glm::dmat4& transform) { return glm::dmat3(transform) / glm::length(transform[0]); }

bool keeps_angles(const glm::dmat4& transform, double tolerance) {
    const glm::dmat3 error = glm::transpose(unscaled(transform)) * unscaled(transform) - glm::dmat3(1);
    return glm::length(error[0]) + glm::length(error[1]) + glm::length(error[2]) < tolerance;
}

glm::dmat3 orthonormal(const glm::dmat3& axes) {
    const glm::dvec3 x = glm::normalize(axes[0]);
    const glm::dvec3 z = glm::normalize(glm::cross(x, axes[1]));
    return {x, glm::cross(z, x), glm::dot(z, axes[2]) < 0 ? -z : z};
}

}  // namespace tintype::mitsuba
