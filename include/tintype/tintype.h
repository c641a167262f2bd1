#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Tintype as a library. Link to the CMake target tintype::tintype.
//
// Bad input and failures throw std::runtime_error, with the line that the program would print: "where: cause; fix".
// Nothing here prints, exits or handles a signal.

#define TINTYPE_EXPORT __attribute__((visibility("default")))

namespace tintype {

/// "MAJOR.MINOR.PATCH".
TINTYPE_EXPORT std::string_view version();

struct ImageSize {
    int width = 0, height = 0;
};

using Point = std::array<double, 3>;

/// Row by row, for column vectors.
using Matrix3 = std::array<double, 9>;
using Matrix4 = std::array<double, 16>;

/// A point of view and a lens, with the size of its image.
class TINTYPE_EXPORT Viewpoint {
public:
    /// The field of view is vertical, in degrees.
    static Viewpoint look_at(Point eye, Point target, ImageSize size, double fov = 40, Point up = {0, 1, 0});

    /// The centre of the top left pixel is (0, 0), and the camera has +x right, +y down and +z forward.
    static Viewpoint from_opencv(const Matrix3& intrinsics, const Matrix4& world_to_camera, ImageSize size);

    /// The projection may be perspective or orthographic. Its near plane clips, and its far plane does not.
    static Viewpoint from_opengl(const Matrix4& view, const Matrix4& projection, ImageSize size);

    /// All around, by longitude and latitude, with the target in the middle.
    static Viewpoint panorama(Point eye, Point target, ImageSize size, Point up = {0, 1, 0});

    /// As `from_opencv` takes it.
    Matrix4 world_to_camera() const;

private:
    friend class Render;
    struct State;
    explicit Viewpoint(std::shared_ptr<const State> state) : state_(std::move(state)) {}
    std::shared_ptr<const State> state_;
};

/// What is left unset is the scene's choice, or else the program's default.
struct RenderOptions {
    std::string device = "auto";  // the first GPU, else the CPU; or "cpu", "cuda" or "cuda:N"
    std::optional<ImageSize> resolution{};
    std::optional<size_t> camera{};            // one of the scene's, from 0; a scene with none is framed
    std::optional<std::string> environment{};  // an image file, "R,G,B", "studio", "sky" or "none"
    std::optional<uint32_t> max_bounces{};     // 0 is emission alone, and 1 direct light
    std::optional<uint64_t> seed{};
};

/// Linear light with Rec. 709 primaries, premultiplied by alpha.
struct Pixels {
    int width = 0, height = 0;
    std::vector<float> rgba;  // four numbers a pixel, in rows from the top
};

/// One to four numbers a pixel, in rows from the top.
struct LayerPixels {
    int width = 0, height = 0, channels = 0;
    std::vector<float> values;
};

/// What a picture is taken of, and with.
struct Shot {
    std::optional<Viewpoint> viewpoint{};  // unset keeps the last
    std::vector<std::string> layers{};     // as `--layers` names them
    std::optional<Viewpoint> motion_to{};  // where the motion layer leads; unset, the viewpoint of the last shot
};

/// A scene, and the samples taken of it so far. One thread at a time may use it.
class TINTYPE_EXPORT Render {
public:
    /// Loads a scene or a model, in any format that docs/formats.md lists.
    explicit Render(const std::filesystem::path& scene, const RenderOptions& options = {});
    Render(Render&& other) noexcept;
    Render& operator=(Render&& other) noexcept;
    ~Render();

    /// Why an NVIDIA card is not used, what loading approximated or left out, and any render that `save` has moved
    /// aside, a line each.
    const std::vector<std::string>& warnings() const;

    /// Drops the samples and begins another picture of the same scene, which is far quicker than loading it again.
    void restart(const Shot& shot);

    /// Takes `count` more samples of every pixel. The image does not depend on how a total is split among calls.
    void add_samples(uint32_t count);

    uint32_t samples() const;

    /// The image's relative standard error. Unset below two samples.
    std::optional<double> noise_percent() const;

    /// The average so far; all zero before the first sample.
    Pixels pixels() const;

    /// One of the shot's layers, or "light:NAME" for one of its `light_groups`.
    LayerPixels layer(std::string_view name) const;

    /// By the ids of the layers "object" and "material". Id 0, which is the background, has an empty name.
    std::vector<std::string> object_names() const;
    std::vector<std::string> material_names() const;

    std::vector<std::string> light_groups() const;

    /// .exr, .pfm and .hdr are linear; .png and .jpg take the scene's exposure and tone curve. An EXR is a checkpoint,
    /// which `tintype render --resume` continues. A failure leaves any previous file whole. An EXR with over a
    /// minute of other samples is not replaced, but moved to a free name beside it.
    void save(const std::filesystem::path& file) const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace tintype
