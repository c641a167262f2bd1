#pragma once

#include "core/platform/process.h"
#include "import/converted/converters.h"
#include "import/model_fixture.h"

namespace tintype::test {

/// Skips its tests if that converter cannot run, unless TINTYPE_TEST_CONVERTERS says that it should.
template <ConverterId id>
class ConvertedFile : public ModelFile {
protected:
    void SetUp() override {
        const std::optional<Problem> absence = why_not(converters()[id]);
        if (!absence) return;
        ASSERT_FALSE(environment_variable("TINTYPE_TEST_CONVERTERS")) << describe(*absence);
        GTEST_SKIP() << describe(*absence);
    }
};

}  // namespace tintype::test
