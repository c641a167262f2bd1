#include <fmt/core.h>

#include <algorithm>

#include "cli/messages.h"
#include "cli/render.h"
#include "cli/reporter.h"
#include "core/platform/signals.h"
#include "core/stopwatch.h"
#include "core/text.h"
#include "import/poses/poses.h"
#include "scene/edit/apply_edits.h"
#include "scene/geometry/footing.h"
#include "session/choose_camera.h"
#include "session/names.h"
#include "session/sequence.h"
#include "session/views.h"

namespace tintype::cli {
namespace {

/// A camera that stores only a direction has no real target, so the pivot is put at the depth of the subject.
glm::dvec3 pivot_for(const Camera& camera, const Bounds& subject) {
    const glm::dvec3 forward = axes_of(camera).forward;
    const double depth = glm::dot(subject.center() - camera.eye, forward);
    return depth > 0.01 * subject.radius() ? camera.eye + forward * depth : camera.target;
}

bool is_placed_by_matrix(const Options& options) { return options.world_to_camera || options.view_matrix; }

/// The circle that a camera is on, about the target and the axis that were given.
Turntable circle_of(const Camera& camera, const Bounds& subject, const Options& options) {
    const CameraOptions given = is_placed_by_matrix(options) ? CameraOptions{} : options.camera;
    return {.pivot = given.target.value_or(pivot_for(camera, subject)),
            .axis = options.camera.up_axis.value_or(given.up.value_or(upward_of(camera)))};
}

/// Moves a camera that was framed back far enough for the whole turn.
Turntable set_up_turntable(const Scene& scene, RenderSettings& settings, const Options& options) {
    Camera& camera = settings.camera;
    const Bounds subject = subject_bounds(scene);
    Turntable turntable = circle_of(camera, subject, options);
    turntable.frames = *options.turntable;
    if (options.spin) turntable.pivot = subject.center();
    if (is_framed(scene, options.camera)) {
        turntable.pivot = subject.center();
        camera = frame_turntable(camera, turntable, subject, aspect_of(settings.resolution));
    }
    return turntable;
}

/// Loads the scene again for each pose.
class Animation {
public:
    Animation(PreparedRender& prepared, const Options& options)
        : first_(prepared.job),
          report_(prepared.report),
          options_(options),
          start_(options.import.frame_time.value_or(0)),
          frames_(count(prepared.opened)) {
        const bool is_framed_view = is_framed(prepared.opened.scene, options.camera);
        if (is_framed_view || first_.settings.floor != FloorKind::absent) fit_every_pose(is_framed_view);
    }

    uint32_t frames() const { return frames_; }

    /// The frame's renderer can be had until the next is planned.
    Frame plan(uint32_t number, Reporter& reporter) {
        renderer_.reset();
        const bool has_motion = first_.recipe.layers.contains(FilmLayer::motion) && number > 0;
        const Camera camera_before = pose_.settings.camera;
        const auto before = has_motion ? std::make_shared<Pose>(pose_of(pose_.scene, true)) : nullptr;
        pose_ = open_pose(number);
        if (has_motion) forget_other_meshes(*before, pose_.scene);
        reporter.warn_of_new(pose_.warnings, pose_.name);
        pose_.settings.resolution = first_.settings.resolution;
        if (!pose_.settings.floor_height) pose_.settings.floor_height = floor_height_;
        if (fixed_camera_) pose_.settings.camera = *fixed_camera_;

        Job job = first_;  // its look too: one that followed the lights would flicker
        job.settings = pose_.settings;
        if (has_motion) job.motion_to = {camera_before, follow_points(pose_.scene.objects, before)};
        job.recipe.source = pose_.recipe.source;
        job.recipe.fingerprint = pose_.recipe.fingerprint;
        return {job, [this]() -> Renderer& { return *(renderer_ = start_reported_renderer(pose_, report_)); }};
    }

private:
    uint32_t count(const OpenedScene& opened) const {
        const std::optional<double> length = opened.scene.animation_seconds;
        if (!length) throw Error({opened.name, "it has no animation", "to move the camera instead, use --turntable N"});
        if (start_ > *length) {
            throw Error({opened.name, fmt::format("its animation ends at {:g} s", *length), "lower --frame-time"});
        }
        const double frames = count_frames(*length - start_, *options_.frames_per_second);
        if (frames <= max_frames) return static_cast<uint32_t>(frames);
        throw Error({opened.name,
                     fmt::format("its animation of {:g} s would be more than {} frames", *length, max_frames),
                     "lower --animate"});
    }

    OpenedScene open_pose(uint32_t number) const {
        Options posed = options_;
        posed.import.frame_time = start_ + number / *options_.frames_per_second;
        return open_scene(posed);
    }

    /// A view that was framed anew for each pose would shake, and a floor would jump with the subject.
    void fit_every_pose(bool frames_the_view) {
        const uint32_t poses = std::min(frames_, 9U);
        Bounds swept;
        double lowest = INFINITY;
        for (uint32_t i = 0; i < poses; ++i) {
            const Scene scene = open_pose(i * (frames_ - 1) / std::max(poses - 1, 1U)).scene;
            const Bounds subject = subject_bounds(scene);
            if (subject.empty()) continue;
            swept.include(subject.lower);
            swept.include(subject.upper);
            lowest = std::min(lowest, footing_of(scene, bounds_of_meshes(scene)).height);
        }
        if (first_.settings.floor != FloorKind::absent && !swept.empty()) floor_height_ = lowest;
        if (!frames_the_view) return;
        fixed_camera_ = frame(first_.settings.camera, swept, aspect_of(first_.settings.resolution));
        fixed_camera_->focus_distance = options_.camera.focus_distance;
    }

    const Job& first_;
    RenderReport& report_;
    const Options& options_;
    double start_;  // seconds into the animation
    uint32_t frames_;
    std::optional<Camera> fixed_camera_;
    std::optional<double> floor_height_;
    OpenedScene pose_;
    std::unique_ptr<Renderer> renderer_;
};

SequenceResult turn(PreparedRender& prepared, const Options& options, Reporter& reporter) {
    const Turntable turntable = set_up_turntable(prepared.opened.scene, prepared.job.settings, options);
    const Stopwatch building;
    const std::unique_ptr<Renderer> renderer = start_reported_renderer(prepared.opened, prepared.report);
    prepared.report.load_seconds += building.seconds();
    Scene& scene = prepared.opened.scene;
    if (!options.spin) scene = {};
    prepared.report.frames = turntable.frames;

    catch_interrupts();
    reporter.announce(prepared.job);
    if (!options.spin) return render_turntable(*renderer, prepared.job, turntable, reporter.watcher());
    const auto with_scene = [&](const SceneEdits& edits, const std::function<void(const Scene&)>& work) {
        apply_edits(scene, edits);
        work(scene);
    };
    return render_spin(*renderer, prepared.job, turntable, begin_editing(scene).edits, with_scene, reporter.watcher());
}

/// About the target that was given, or else about the subject and far enough to see all of it.
std::vector<Camera> plan_orbit(const Scene& scene, const RenderSettings& settings, const Options& options) {
    Camera camera = settings.camera;
    const Bounds subject = subject_bounds(scene);
    const Turntable circle = circle_of(camera, subject, options);
    camera.up = circle.axis;
    camera.target = circle.pivot;
    if (!options.camera.eye) {
        camera = frame_orbit(camera, subject, aspect_of(settings.resolution));
        camera.focus_distance = options.camera.focus_distance;
    }
    camera.resolution = settings.resolution;
    return orbit_cameras(camera, *options.orbit);
}

std::vector<Camera> list_cameras(const OpenedScene& opened, const Options& options, Warnings& warnings) {
    const bool are_own = *options.cameras == "all";
    std::vector<Camera> cameras = are_own ? opened.scene.cameras : read_poses(*options.cameras, warnings);
    if (cameras.empty()) throw Error({opened.name, "it has no cameras", "use --orbit N, or name a file of them"});
    if (cameras.size() > max_frames)
        throw Error({"--cameras", fmt::format("there are more than {}", max_frames), "split the list"});
    const Scene no_preference;
    for (Camera& camera : cameras) {
        const glm::ivec2 size = choose_resolution(are_own ? opened.scene : no_preference, options, camera);
        camera = amend_camera(camera, opened.scene, options.camera, size);
        camera.resolution = size;
    }
    return cameras;
}

/// The poses are written first, so that the frames of an interrupted run can be used.
SequenceResult visit_views(PreparedRender& prepared, const Options& options, Reporter& reporter) {
    OpenedScene& opened = prepared.opened;
    Warnings warnings;
    const std::vector<Camera> views = options.orbit ? plan_orbit(opened.scene, prepared.job.settings, options)
                                                    : list_cameras(opened, options, warnings);
    reporter.warn_of_new(warnings.lines(), opened.name);
    const auto picture = std::ranges::find_if(
        options.outputs, [](const fs::path& file) { return lower_extension(file) != ".exr" && !is_video(file); });
    const fs::path& images = picture != options.outputs.end() ? *picture : options.outputs.front();
    const PoseFiles pose_files(images,
                               options.cameras == "all" ? std::nullopt : std::optional<fs::path>(options.cameras));

    const Stopwatch building;
    const std::unique_ptr<Renderer> renderer = start_reported_renderer(opened, prepared.report);
    prepared.report.load_seconds += building.seconds();
    opened.scene = {};

    std::vector<Camera> named = views;
    for (uint32_t i = 0; i < named.size(); ++i) named[i].name = frame_name(images, i).filename().string();
    const std::vector<fs::path> poses = pose_files.write(named, warnings);
    reporter.warn_of_new(warnings.lines(), opened.name);

    prepared.report.frames = views.size();
    prepared.report.resolution = prepared.job.settings.resolution = *views.front().resolution;
    catch_interrupts();
    reporter.announce(prepared.job);
    SequenceResult result = render_views(*renderer, prepared.job, views, reporter.watcher());
    prepared.report.poses = poses;
    return result;
}

SequenceResult animate(PreparedRender& prepared, const Options& options, Reporter& reporter) {
    Animation animation(prepared, options);
    prepared.opened.scene = {};
    prepared.report.frames = animation.frames();

    catch_interrupts();
    reporter.announce(prepared.job);
    const auto plan = [&](uint32_t number) { return animation.plan(number, reporter); };
    return render_frames(animation.frames(), plan, reporter.watcher());
}

}  // namespace

int render_sequence(PreparedRender prepared, const Options& options) {
    RenderReport& report = prepared.report;
    Reporter reporter(report, options);
    SequenceResult result = (options.turntable           ? turn
                             : options.frames_per_second ? animate
                                                         : visit_views)(prepared, options, reporter);
    report.result = std::move(result.total);
    report.frames_rendered = result.rendered;
    report.frames_skipped = result.skipped;
    if (!report.result.finished()) report.resume_command = shell_command(options.invocation);
    return reporter.conclude();
}

}  // namespace tintype::cli
