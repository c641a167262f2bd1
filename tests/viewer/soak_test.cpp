// A long sitting: the viewer's memory, on the host and on the GPU, must not follow the number of things done.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <random>

#include "image/write_image.h"
#include "viewer/real_window.h"

namespace tintype::test {
namespace {

constexpr int scene_count = 3, resizes_per_scene = 5;

struct Megabytes {
    double host = 0, gpu = 0;
};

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

    /// At one size, and at rest. The GPU's is that of the whole card, so nothing else should be using it.
    Megabytes measure() {
        window->resize({280, 280});
        EXPECT_TRUE(window->wait_for_title(" 280x280 - 1 spp") && program->becomes_idle());
        if (GetParam() == "cpu") return {.host = program->resident_megabytes()};
        Process query({"nvidia-smi", "--id=0", "--query-gpu=memory.used", "--format=csv,noheader,nounits"});
        EXPECT_EQ(query.wait_for_exit(), 0) << query.errors();
        return {.host = program->resident_megabytes(), .gpu = std::stod(query.output()) * 1.048576};
    }

private:
    std::mt19937 random_{1};
    int changes_ = 0;
};

INSTANTIATE_TEST_SUITE_P(, Soak, testing::Values("cpu", "interop", "copy"),
                         [](const auto& test) { return test.param; });

TEST_P(Soak, MemoryIsFlatThrough500ResizesAnd100SceneChanges) {
    write_scenes();
    launch({"--spp", "1", "--max-bounces", "0"});
    ASSERT_NO_FATAL_FAILURE(change_scenes(4 * scene_count));
    const Megabytes before = measure();
    ASSERT_NO_FATAL_FAILURE(change_scenes(100));
    const Megabytes after = measure();
    fmt::print("host: {:.1f} MB, then {:.1f}; GPU: {:.1f} MB, then {:.1f}\n", before.host, after.host, before.gpu,
               after.gpu);

    // Losing one 8-bit picture at each resize would come to 40 MB, and one texture with each scene to 65.
    EXPECT_LT(after.host - before.host, 20);
    EXPECT_LT(after.gpu - before.gpu, 20);
    quit();
    EXPECT_THAT(program->errors(), testing::Not(testing::HasSubstr("error")));
}

}  // namespace
}  // namespace tintype::test
