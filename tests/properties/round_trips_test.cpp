// Sets of samples against a plain model of them, and saved renders against what was saved.

#include <gtest/gtest.h>

#include <algorithm>
#include <set>
#include <utility>

#include "checkpoint/file.h"
#include "random.h"
#include "render/stage.h"
#include "support/files.h"

namespace tintype::test {
namespace {

using Model = std::set<std::pair<uint64_t, uint32_t>>;  // of seeds and numbers

Model model_of(const std::vector<SampleRange>& ranges) {
    Model model;
    for (const SampleRange& range : ranges) {
        for (uint32_t i = range.first; i < range.end(); ++i) model.emplace(range.seed, i);
    }
    return model;
}

TEST(RandomSamples, JoinAsSetsDoAndRefuseEveryRepeat) {
    int refusals = 0;
    for_each_seed(200, [&](Random& random) {
        SampleSet set;
        Model model;
        for (int i = 0; i < 20; ++i) {
            const SampleSet more{.ranges = {{random.below(3), random.below(60), 1 + random.below(8)}}};
            const Model added = model_of(more.ranges);
            const bool repeats = std::ranges::any_of(added, [&](const auto& sample) { return model.contains(sample); });
            const bool in_front = random.flip();
            ASSERT_EQ(error_from([&] { set = in_front ? joined(more, set) : joined(set, more); }) != "no error",
                      repeats);
            if (!repeats) model.insert(added.begin(), added.end());
            refusals += repeats ? 1 : 0;
        }
        check_samples(set, 1);
        EXPECT_EQ(model_of(set.ranges), model);

        const uint32_t first = random.below(40), count = random.below(40);
        Model lacking;
        for (uint32_t i = first; lacking.size() < count; ++i) {
            if (!model.contains({0, i})) lacking.emplace(0, i);
        }
        EXPECT_EQ(model_of(missing_samples(set, 0, first, count)), lacking);
    });
    EXPECT_GT(refusals, 200);
}

TEST(RandomShards, JoinToTheWhole) {
    for_each_seed(200, [](Random& random) {
        const uint32_t parts = 1 + random.below(20), samples = parts + random.below(max_samples_per_pixel - parts);
        const SampleSet whole{.ranges = {{7, 0, samples}}};
        SampleSet sum;
        for (uint32_t i = 0, start = random.below(parts); i < parts; ++i) {
            EXPECT_NE(sum, whole);
            sum = joined(sum, {.ranges = {shard_of(7, samples, (start + i) % parts, parts)}});
        }
        EXPECT_EQ(sum, whole);
    });
}

std::string random_bytes(Random& random) {
    std::string bytes(random.below(12), 0);
    for (char& byte : bytes) byte = static_cast<char>(random.bits());
    return bytes;
}

template <class Value>
std::optional<Value> maybe(Random& random, Value value) {
    return random.flip() ? std::optional(value) : std::nullopt;
}

RenderSettings random_settings(Random& random) {
    const double reach = random.magnitude(-9, 14);
    return {.camera = {.name = random_bytes(random),
                       .eye = reach * random.point(),
                       .target = reach * random.point(),
                       .up = random.direction(),
                       .mirrored = random.flip(),
                       .projection = static_cast<Projection>(random.below(2)),
                       .fov_axis = static_cast<FovAxis>(random.below(5)),
                       .fov_degrees = random.between(0.001, 179.9),
                       .orthographic_extent = random.magnitude(-9, 9),
                       .aspect = maybe(random, random.magnitude(-1, 1)),
                       .aperture_radius = random.magnitude(-9, 9),
                       .focus_distance = maybe(random, random.magnitude(-9, 9)),
                       .near_clip = random.magnitude(-9, 9)},
            .resolution = {2 + random.below(20), 1 + random.below(20)},
            .max_bounces = maybe(random, random.below(65536)),
            .seed = random.bits(),
            .sampler = static_cast<SamplerKind>(random.below(2)),
            .filter = static_cast<PixelFilter>(random.below(3)),
            .transparent = random.flip(),
            .repair_normals = random.flip(),
            .adaptive = random.flip()};
}

Accumulation random_film(Random& random) {
    Accumulation film{.settings = random_settings(random)};
    const glm::ivec2 size = film.settings.resolution;
    const auto pixels = static_cast<uint32_t>(size.x * size.y);
    for (uint32_t i = 1 + random.below(4); i > 0; --i) {
        const SampleRange range{random.bits(), random.below(1 << 30),
                                static_cast<uint32_t>(random.magnitude(0.4, 8.5))};
        film.held = joined(film.held, {.ranges = {range}});
    }
    if (random.flip()) film.held = joined(film.held, {.ranges = {{random.bits(), 0, 1, 1 + random.below(pixels - 1)}}});
    if (random.flip()) film.held.extras.push_back({random.bits(), 5, 5 + random.below(4 * pixels)});
    film.samples = samples_reached(film.held, pixels);

    film.film = HostFilm(size, {.sums = {FilmSum::variance}});
    for (uint32_t i = 0; i < pixels; ++i) {
        for (int half = 0; half < 2; ++half) {
            const uint32_t count = film.film.pixels()[i].count[half] = random.below(1 + film.samples / 2);
            const double sum = count * random.magnitude(-9, 30);
            film.film.pixels()[i].sum[half] = {sum * glm::abs(random.point()), count * random.between(0, 1)};
        }
        film.film.pixels<kernel::VariancePixel>()[i] = {.squares = glm::abs(random.point()),
                                                        .freedom = 1 + random.below(film.samples)};
    }
    return film;
}

Recipe random_recipe(Random& random) {
    return {.source = {.import = {maybe(random, random.magnitude(-3, 9)), random_bytes(random)},
                       .edits = random_bytes(random)},
            .look = {static_cast<float>(random.between(-64, 64)), static_cast<ToneMap>(random.below(4))},
            .layers = {FilmLayer::variance},
            .target = {maybe(random, random.below(max_samples_per_pixel)), maybe(random, random.magnitude(-3, 9)),
                       maybe(random, random.between(0, 100))},
            .seconds = random.magnitude(-3, 12)};
}

/// Means are saved as floats.
bool same_pixels(const Accumulation& a, const Accumulation& b) {
    return std::ranges::all_of(
        std::array{FilmLayer::color, FilmLayer::variance, FilmLayer::samples},
        [&](FilmLayer layer) { return relative_difference(layer_image(a, layer), layer_image(b, layer)) < 1e-6; });
}

TEST(RandomCheckpoints, ComeBackAsTheyWereSaved) {
    const Scratch scratch;
    for_each_seed(40, [&](Random& random) {
        Accumulation film = random_film(random);
        const Recipe recipe = random_recipe(random);
        save(scratch / "a.exr", film, recipe, {.quick = random.flip()});
        const Checkpoint read = read_checkpoint(scratch / "a.exr");
        EXPECT_EQ(read.accumulation.settings, film.settings);
        EXPECT_EQ(read.accumulation.held, film.held);
        EXPECT_EQ(read.accumulation.samples, film.samples);
        EXPECT_EQ(read.recipe.source.import.frame_time, recipe.source.import.frame_time);
        EXPECT_EQ(read.recipe.source.import.variant, recipe.source.import.variant);
        EXPECT_EQ(read.recipe.source.edits, recipe.source.edits);
        EXPECT_EQ(read.recipe.look.exposure, recipe.look.exposure);
        EXPECT_EQ(read.recipe.look.tone_map, recipe.look.tone_map);
        EXPECT_EQ(read.recipe.target, recipe.target);
        EXPECT_EQ(read.recipe.shard, recipe.shard);
        EXPECT_EQ(read.recipe.seconds, recipe.seconds);
        EXPECT_TRUE(same_pixels(read.accumulation, film));

        film.film.pixels<kernel::VariancePixel>()[random.below(film.film.pixels<kernel::VariancePixel>().size())]
            .squares *= 1.0001;
        EXPECT_FALSE(same_pixels(read.accumulation, film));
    });
}

}  // namespace
}  // namespace tintype::test
