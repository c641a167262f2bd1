#pragma once

#include <functional>
#include <optional>

#include "render/renderer.h"

namespace tintype {

/// Whatever takes a job's samples: one Renderer, or the ranks of a cluster. The members mean what the Renderer's do.
class Engine {
public:
    virtual ~Engine() = default;

    virtual void restart(const RenderSettings& settings, const FilmLayers& layers) = 0;
    virtual void resume(const Accumulation& from, const FilmLayers& layers) = 0;
    virtual void seek(uint32_t first_sample) = 0;
    virtual void advance(uint32_t sample_limit, const std::function<bool()>& cancelled) = 0;
    virtual Progress progress() = 0;
    virtual Accumulation accumulation() = 0;

    /// Also unset if it is too soon to pay for another measurement.
    virtual std::optional<double> noise_percent() = 0;
};

class LocalEngine final : public Engine {
public:
    explicit LocalEngine(Renderer& renderer) : renderer_(renderer) {}

    void restart(const RenderSettings& settings, const FilmLayers& layers) override {
        renderer_.restart(settings, layers);
    }
    void resume(const Accumulation& from, const FilmLayers& layers) override { renderer_.resume(from, layers); }
    void seek(uint32_t first_sample) override { renderer_.seek(first_sample); }
    void advance(uint32_t sample_limit, const std::function<bool()>& cancelled) override {
        renderer_.advance(sample_limit, cancelled);
    }
    Progress progress() override { return renderer_.progress(); }
    Accumulation accumulation() override { return renderer_.accumulation(); }
    std::optional<double> noise_percent() override { return renderer_.noise_percent(); }

private:
    Renderer& renderer_;
};

}  // namespace tintype
