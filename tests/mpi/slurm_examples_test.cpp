#include <gmock/gmock.h>

#include <sstream>

#include "core/files.h"
#include "support/files.h"

namespace tintype::test {
namespace {

// Slurm's default is one core, and srun does not always inherit the job's number.
TEST(SlurmExamples, EveryJobAndStepAsksForItsCores) {
    std::istringstream page(read_file(source_path("docs/clusters.md")));
    std::vector<std::string> requests;
    for (std::string line; std::getline(page, line);) {
        if (line.starts_with("#SBATCH ") || line.starts_with("srun ") || line.starts_with("sbatch ")) {
            requests.push_back(line);
        }
    }
    EXPECT_THAT(requests, testing::AllOf(testing::Not(testing::IsEmpty()),
                                         testing::Each(testing::HasSubstr("--cpus-per-task="))));
}

}  // namespace
}  // namespace tintype::test
