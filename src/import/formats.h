#pragma once

#include "import/import.h"

// The importers, each of which has a folder. They throw Error.

namespace tintype {

/// Whether its format takes a time, a clip or a variant.
bool may_be_animated(const fs::path& file);

/// Of two scene files that hold one model, that with the lower rank is likely to hold more of it.
std::ptrdiff_t format_rank(const fs::path& file);

/// The one scene that a zip archive holds, or the obvious one of several.
Scene import_zip(const fs::path& file, const ImportOptions& options, Warnings& warnings);

/// With its materials and production extensions. It gives metres with +Y up.
Scene import_3mf(const fs::path& file, const ImportOptions& options, Warnings& warnings);

// These run a converter, and give metres with +Y up.
Scene import_usd(const fs::path& file, const ImportOptions& options, Warnings& warnings);
Scene import_with_assimp(const fs::path& file, const ImportOptions& options, Warnings& warnings);
Scene import_cad(const fs::path& file, const ImportOptions& options, Warnings& warnings);

/// glTF 2.0, as JSON or as GLB.
Scene import_gltf(const fs::path& file, const ImportOptions& options, Warnings& warnings);

/// A Mitsuba XML scene, read as Mitsuba 3's RGB variants read it.
Scene import_mitsuba(const fs::path& file, const ImportOptions& options, Warnings& warnings);

/// A Wavefront OBJ file with its MTL libraries: an object for each name and material.
Scene import_obj(const fs::path& file, const ImportOptions& options, Warnings& warnings);

/// A pbrt-v4 or pbrt-v3 scene, which may be gzipped. Spectra become RGB.
Scene import_pbrt(const fs::path& file, const ImportOptions& options, Warnings& warnings);

/// A mesh, with an object for each of its textures; else lines; else a point cloud.
Scene import_ply(const fs::path& file, const ImportOptions& options, Warnings& warnings);

/// A mesh, or else a point cloud.
Scene import_off(const fs::path& file, const ImportOptions& options, Warnings& warnings);

/// Binary or ASCII. The one object is flat-shaded.
Scene import_stl(const fs::path& file, const ImportOptions& options, Warnings& warnings);

/// Tintype's own format, which docs/scenes.md describes. `name` is what messages call a scene that is not on disk.
Scene import_toml(const fs::path& file, const ImportOptions& options, Warnings& warnings);
Scene import_toml_text(std::string_view text, const fs::path& name, Warnings& warnings);

/// The faces of a PLY file, which may be gzipped. Normals and texture coordinates are as stored (v is not flipped);
/// colours are decoded from sRGB if they are integers. Threads may call it at once, each with its own `warnings`.
/// Attributes of faces are left out, and a point cloud is refused.
Mesh read_ply_mesh(const fs::path& file, Warnings& warnings);

/// The scene of a file that holds only geometry: one matte object, in the mesh's colours or else light grey.
Scene single_mesh_scene(const fs::path& file, Mesh mesh, glm::dvec3 offset);

}  // namespace tintype
