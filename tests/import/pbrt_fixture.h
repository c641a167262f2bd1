#pragma once

#include <gmock/gmock.h>

#include <glm/geometric.hpp>
#include <string>

#include "import/import.h"
#include "support/files.h"

namespace tintype::test {

class PbrtFile : public ::testing::Test {
protected:
    Scene load(const std::string& text) {
        warnings = {};
        return import_scene(scratch.write("scene.pbrt", text), {}, warnings);
    }
    Scene world(const std::string& text) { return load("WorldBegin " + text); }
    std::string error_of(const std::string& text) {
        return error_from([&] { load(text); });
    }

    Scratch scratch;
    Warnings warnings;
};

inline ::testing::AssertionResult near(glm::dvec3 actual, glm::dvec3 expected, double tolerance = 1e-5) {
    if (glm::distance(actual, expected) <= tolerance) return ::testing::AssertionSuccess();
    return ::testing::AssertionFailure() << "it is " << actual.x << ", " << actual.y << ", " << actual.z;
}

}  // namespace tintype::test
