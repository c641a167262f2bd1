#pragma once

#include <gmock/gmock.h>

#include <string>

#include "import/import.h"
#include "support/files.h"
#include "support/near.h"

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

}  // namespace tintype::test
