#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <glm/geometric.hpp>
#include <string>

#include "import/import.h"
#include "support/files.h"

namespace tintype::test {

class MitsubaTest : public testing::Test {
protected:
    /// `body` starts on line 2 of scene.xml.
    Scene import(const std::string& body, const std::string& version = "3.0.0") {
        const std::string text = "<scene version='" + version + "'>\n" + body + "\n</scene>";
        return import_scene(scratch.write("scene.xml", text), {}, warnings);
    }

    std::string error_of(const std::string& body) {
        return error_from([&] { import(body); });
    }

    /// The material of a sphere that holds `contents`; the scene is kept in `last`.
    const Material& material_of(const std::string& contents) {
        last = import("<shape type='sphere'>" + contents + "</shape>");
        return last.materials.at(last.objects.at(0).material);
    }

    static auto is_about(glm::dvec3 expected, double tolerance = 1e-5) {
        return testing::Truly([=](glm::dvec3 actual) { return glm::distance(actual, expected) <= tolerance; });
    }

    Scratch scratch;
    Warnings warnings;
    Scene last;
};

}  // namespace tintype::test
