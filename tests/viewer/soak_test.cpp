// A long sitting: the viewer's memory, on the host and on the GPU, must not follow the number of things done.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cstdlib>
#include <random>

#include "image/write_image.h"
#include "viewer/real_window.h"

namespace tintype::test {
namespace {

constexpr int scene_count = 3, resizes_per_scene = 5;

struct Megabytes {
    double host = 0, gpu = 0;
};

/// Of the whole card, so nothing else should be using it.
double gpu_megabytes() {
    Process query({"nvidia-smi", "--id=0", "--query-gpu=memory.used", "--format=csv,noheader,nounits"});
    EXPECT_EQ(query.wait_for_exit(), 0) << query.errors();
    return std::stod(query.output()) * 1.048576;
}

class Soak : public RealWindow {
protected:
    /// Each has a mesh, a texture and an environment of its own size, which come to more than a megabyte.
    void write_scenes() {
        for (int i = 0; i < scene_count; ++i) {
            write_image(scratch / fmt::format("{}.pfm", i), FloatImage({256 + 64 * i, 128}, glm::vec4(0.5f)));
            std::string mesh;
            for (int n = 0; n < 1000 * (i + 1); ++n)
                mesh += fmt::format("v {0} 0 0\nv {0} 1 0\nv {0} 0 1\nf -1 -2 -3\n", n);
            scratch.write(fmt::format("{}.obj", i), mesh);
            scratch.write(fmt::format("scene{}.toml", i), fmt::format(R"(
                environment = "{0}.pfm"
                camera = {{ eye = [-3, 1, 2] }}
                model = [{{ file = "{0}.obj" }}]
                sphere = [{{ material = {{ type = "matte", color = "{0}.pfm" }} }}])",
                                                                      i));
        }
    }

    void resize_at_random() {
        const glm::ivec2 size{1 + random_() % 280, 1 + random_() % 280};
        window->resize(size);
        ASSERT_TRUE(window->wait_for_title(fmt::format(" {}x{} ", size.x, size.y))) << program->errors();
    }

    void change_scenes(int times) {
        for (int i = 0; i < times; ++i) {
            const std::string name = fmt::format("scene{}.toml", changes_++ % scene_count);
            window->drop(scratch / name);
            ASSERT_TRUE(window->wait_for_title(name)) << program->errors();
            for (int n = 0; n < resizes_per_scene; ++n) ASSERT_NO_FATAL_FAILURE(resize_at_random());
        }
    }

    /// At one size, and at rest.
    Megabytes measure() {
        window->resize({280, 280});
        EXPECT_TRUE(window->wait_for_title(" 280x280 - 1 spp") && program->becomes_idle());
        const Megabytes used{.host = program->resident_megabytes(), .gpu = GetParam() == "cpu" ? 0 : gpu_megabytes()};
        fmt::print("after {} scenes: {:.1f} MB on the host, {:.1f} on the GPU\n", changes_, used.host, used.gpu);
        return used;
    }

private:
    std::mt19937 random_{1};
    int changes_ = 0;
};

INSTANTIATE_TEST_SUITE_P(, Soak, testing::Values("cpu", "interop", "copy"),
                         [](const auto& test) { return test.param; });

TEST_P(Soak, MemoryIsFlatThrough500ResizesAnd100SceneChanges) {
    write_scenes();
    setenv("ASAN_OPTIONS", "quarantine_size_mb=1", 0);  // or a sanitized viewer would hold on to all that it frees
    launch({"--spp", "1", "--max-bounces", "0"});
    ASSERT_NO_FATAL_FAILURE(change_scenes(4 * scene_count));
    const Megabytes before = measure();
    Megabytes after;
    for (int quarter = 0; quarter < 4; ++quarter) {
        ASSERT_NO_FATAL_FAILURE(change_scenes(25));
        after = measure();
    }

    // Losing one 8-bit picture at each resize would come to 40 MB, and one texture with each scene to 65.
    EXPECT_LT(after.host - before.host, 20);
    EXPECT_LT(after.gpu - before.gpu, 20);
    quit();
    EXPECT_THAT(program->errors(), testing::Not(testing::HasSubstr("error")));
}

}  // namespace
}  // namespace tintype::test
