#include "checkpoint/project.h"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>

#include "checkpoint/differences.h"

namespace tintype::test {
namespace {

namespace fs = std::filesystem;

Accumulation finish(Renderer& renderer, uint32_t samples) {
    while (!renderer.progress().reached(samples)) renderer.advance(samples);
    return renderer.accumulation();
}

}  // namespace

Checkpoint Job::render(uint32_t count, uint32_t first) const {
    Renderer renderer(scene, choose_device("cpu"));
    renderer.restart(settings, film_layers_for(recipe));
    renderer.seek(first);
    return {recipe, finish(renderer, count)};
}

Job load_job(const SceneSource& source) {
    const ReadLog log;
    Warnings warnings;
    Job job{.scene = load_source(source, warnings)};
    job.recipe = {.source = source, .fingerprint = fingerprint_of(source, job.scene, log)};
    job.settings = {.camera = job.scene.cameras.at(0), .resolution = {24, 16}};
    return job;
}

SceneSource copy_project(const fs::path& folder) {
    fs::create_directories(folder);
    fs::copy(source_path("tests/checkpoint/version1"), folder, fs::copy_options::recursive);
    fs::remove(folder / "render.exr");
    return {.file = folder / "scene.toml", .environment = (folder / "sky.pfm").string()};
}

Checkpoint resume(const fs::path& file, uint32_t samples) {
    const Checkpoint saved = read_checkpoint(file);
    const Job job = load_job(saved.recipe.source);
    if (const auto reason = why_not_continued(saved, file.filename().string(), job.recipe, saved.accumulation.settings))
        throw Error(*reason);
    Renderer renderer(job.scene, choose_device("cpu"));
    renderer.resume(saved.accumulation, film_layers_for(saved.recipe));
    return {saved.recipe, finish(renderer, samples)};
}

double worst_difference(const FloatImage& a, const FloatImage& b) {
    if (a.size != b.size || a.pixels.empty()) return INFINITY;
    double worst = 0;
    for (size_t i = 0; i < a.pixels.size(); ++i) {
        const double difference =
            glm::distance(a.pixels[i], b.pixels[i]) / std::max(glm::length(glm::vec3(b.pixels[i])), 1e-3f);
        if (std::isnan(difference)) return INFINITY;
        worst = std::max(worst, difference);
    }
    return worst;
}

}  // namespace tintype::test
