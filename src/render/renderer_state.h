#pragma once

#include <mutex>

#include "core/error.h"
#include "render/batch_plan.h"
#include "render/light_sorter.h"
#include "render/memory_use.h"
#include "render/relighter.h"
#include "render/renderer.h"
#include "render/schedule/batching.h"
#include "render/schedule/schedule.h"
#include "render/staging.h"
#include "render/view_stack.h"

// What a Renderer holds. Only its own files include this.

namespace tintype {

struct Renderer::State {
    static constexpr double batch_seconds = 0.1;
    static constexpr double catch_up_seconds = 0.03;  // shorter, because readers of the film wait for it

    /// Passes that surface layers take by themselves after a late start.
    struct CatchUp {
        SampleRange samples;
        Cursor cursor;

        bool pending() const { return cursor.samples < samples.count; }
    };

    /// How a film begins.
    struct Beginning {
        const Accumulation* from = nullptr;  // whose samples it has
        bool is_preview = false;
        std::span<const Camera> cameras;  // that it is to hold as many of as it can, up to so many `samples`
        uint32_t samples = 0;
    };

    struct MeasuredNoise {
        uint32_t samples, region_samples;  // the progress at the time
        std::optional<Noise> figures;
    };

    State(const Scene& source, const DeviceInfo& chosen, TracerKind kind, const MemoryUse& needed)
        : info(chosen),
          tracer_kind(kind),
          memory(needed),
          camera_medium(source.camera_medium),
          scene(compile_first(source)) {}

    DeviceInfo info;  // whose tracer is settled by the first scene
    const TracerKind tracer_kind;
    const std::shared_ptr<Device> device = open_device(info);
    MemoryUse memory;  // an estimate, for messages
    std::optional<MediumId> camera_medium;
    std::unique_ptr<ResidentScene> scene;  // null after an edit that failed
    Wavefront wavefront{*device};
    Caustics caustics{wavefront};
    Guiding guiding{wavefront, caustics};
    kernel::LaunchParams params{};                                             // without a batch or a seed
    Pacer pacer{batch_seconds, wavefront.sizes().smallest_batch, UINT32_MAX};  // the pool sets a limit that varies
    Pacer catch_up_pacer{catch_up_seconds, wavefront.sizes().smallest_batch, wavefront.sizes().largest_batch};
    std::optional<uint32_t> paths_ahead;  // that the batch which has been begun was sized for
    Buffer<kernel::ListedPixel> list{*device};
    uint64_t list_number = 0;
    Staging staging{*device};
    LightSorter sorter{*device};
    Relighter relighter{*device};
    ViewStack stack{*device}, thumbnails{*device};
    bool shows_early = true;         // someone is waiting for the first pass
    bool has_saved_centers = false;  // which are traced again once the scene has proved to be the film's own

    std::mutex film_mutex;  // guards what follows. Other threads change only the noise, and the film's scratch memory
    Film film{*device};
    uint64_t largest_film = 0;  // in bytes, that is known to fit
    RenderSettings settings;
    std::vector<Camera> cameras;  // of its views, from the top down
    FilmLegend legend;
    Schedule schedule;
    CatchUp catch_up;
    Progress progress;
    std::optional<MeasuredNoise> noise;

    uint32_t pixels() const { return params.resolution.x * params.resolution.y * cameras.size(); }
    glm::ivec2 film_size() const { return {params.resolution.x, params.resolution.y * cameras.size()}; }

    bool contains(glm::ivec2 pixel) const {
        return pixel.x >= 0 && pixel.y >= 0 && pixel.x < settings.resolution.x && pixel.y < settings.resolution.y;
    }

    bool shows(glm::ivec2 size, FilmLayer layer) const {
        const bool has_started = info_of(sum_of(layer)).source != SumInfo::Source::first_surfaces ||
                                 !catch_up.pending() || catch_up.cursor.samples > 0;
        return size == film_size() && whole_passes(schedule.held()) > 0 && film.layers().has(sum_of(layer)) &&
               has_started;
    }

    const ResidentScene& resident() const {
        if (!scene) throw Error({"", "the last edit could not be rendered", "undo it"});
        return *scene;
    }

    void require_start() const {
        if (pixels() == 0) throw Error({"", "the renderer has not been started", "call restart first"});
    }

    void update_progress() {
        schedule.describe(progress);
        progress.catching_up = catch_up.pending();
    }

    /// With a sum for each of the scene's light groups, if it wants them, and for any more that it `had`.
    FilmLayers fitted(const FilmLayers& layers, const FilmLayers& had) const {
        return layers.with_light_groups(std::max<size_t>(resident().legend().light_groups->size(), had.light_groups()));
    }

    kernel::LaunchParams for_surface_layers(kernel::LaunchParams view) const {
        view.floor = staging.solid_floor();
        return view;
    }

    // In renderer_start.cpp.

    static CatchUp plan_catch_up(const SampleSet& held, const FilmLayers& layers);
    std::unique_ptr<ResidentScene> compile(const Scene& source) const;
    std::unique_ptr<ResidentScene> compile_first(const Scene& source);

    /// Calls `allocate`, which gives the film that size and those layers.
    void make_film(glm::ivec2 size, const FilmLayers& layers, const std::function<void()>& allocate);

    kernel::MediumStack media_at(const kernel::CameraRecord& camera);
    kernel::LaunchParams params_of(const RenderSettings& wanted);

    /// The cameras of as many views as can share a film with `view`, which is the first. Pilots fly for one view alone.
    std::vector<kernel::CameraRecord> choose_views(const kernel::LaunchParams& view, bool is_adaptive,
                                                   const FilmLayers& layers, const Beginning& how);

    void trace_centers();
    void start(const RenderSettings& wanted, FilmLayers layers, const Beginning& how);
    void relight(std::span<const glm::vec3> gains);

    // In renderer_batches.cpp.

    kernel::LaunchParams params_for(uint64_t seed, const kernel::Batch& batch) const;
    uint32_t batch_paths() const;
    Schedule::Task next_task(uint32_t sample_limit, uint32_t paths);

    /// In parts, since a surface takes more memory than a path's radiance does.
    void add_first_surfaces(kernel::LaunchParams part);

    /// More paths do nothing for the noise of photons, and pixels with different sample numbers cannot share them.
    /// Returns false if it is cancelled.
    bool stop_adapting_for_photons(const Cancelled& cancelled);

    std::optional<BatchPlan> plan_for(const Schedule::Task& task, uint32_t paths, const Cancelled& cancelled);

    /// The paths that will follow those of `task`, if they can be begun at the same time.
    std::optional<kernel::LaunchParams> paths_after(const Schedule::Task& task, uint32_t sample_limit,
                                                    const Cancelled& cancelled);

    /// The film measures blur from the first batch that has photons.
    void follow_photons(bool has_any);

    void add_batch(uint32_t sample_limit, const Cancelled& cancelled);
    void catch_up_surfaces();
};

}  // namespace tintype
