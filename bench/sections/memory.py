"""Peak memory in the kitchen, and how memory and loading grow with the scene."""

from harness.generated import write_cloud, write_instances, write_torus
from harness.peak_memory import render_watched
from harness.report import GIBIBYTE, MEBIBYTE, Column, Report
from harness.setup import Setup

BYTES_A_TRIANGLE = 128
SMALL_CARD = 2 * GIBIBYTE

COLUMNS = [
    Column("name", "Scene"),
    Column("triangles", "Triangles", ","),
    Column("load_seconds", "Loading, s", ".2f"),
    Column("samples_per_second", "Million samples/s", ".4g", 1e6),
    Column("gpu_bytes", "GPU, MiB", ",.0f", MEBIBYTE),
    Column("host_bytes", "Host, MiB", ",.0f", MEBIBYTE),
]
NOTE = (
    "Memory is the peak while rendering in full HD, on a GPU that has 2 GiB free, or 4 GiB for the two meshes and"
    " 1 GiB for the points. The GPU's is from nvidia-smi, and includes the CUDA context."
)


def run_kitchen(setup: Setup, report: Report) -> None:
    work = setup.full_hd_kitchen()
    result = render_watched(setup.program, work, SMALL_CARD)
    row = {"name": "kitchen", **result}
    report.table("scenes", COLUMNS).append(row)

    info = setup.program.run("info", str(work.file), "--resolution", work.resolution)
    row["estimated_bytes"] = info["memory_bytes"]
    row["budget_bytes"] = GIBIBYTE + info["memory_bytes"]["textures"] + BYTES_A_TRIANGLE * info["triangles"]
    if "gpu_bytes" in row:
        report.at_most("GPU memory, MiB", row["gpu_bytes"] / MEBIBYTE, row["budget_bytes"] / MEBIBYTE)
    report.note(f"{NOTE} The budget is 1 GiB, plus the textures, plus {BYTES_A_TRIANGLE} bytes a triangle.")


def measure_meshes(setup: Setup, report: Report) -> None:
    rows = report.table("scenes", COLUMNS)
    file = setup.scratch / "mesh.ply"
    for name, triangles in [("Small mesh", 1.4e6), ("Large mesh", 14e6)]:
        write_torus(file, triangles * setup.scale**2)
        rows.append({"name": name, **render_watched(setup.program, setup.full_hd(file), 2 * SMALL_CARD)})

    small, large = rows[-2:]
    for key, name in [("load_seconds", "Loading"), ("gpu_bytes", "GPU memory"), ("host_bytes", "Host memory")]:
        if small.get(key):
            report.at_most(f"{name}, large mesh over small", large[key] / small[key], 12)


def measure_instances(setup: Setup, report: Report) -> None:
    mesh, scene = setup.scratch / "instanced.ply", setup.scratch / "instances.pbrt"
    write_torus(mesh, 1e6 * setup.scale**2)
    write_instances(scene, mesh, side=10)
    result = render_watched(setup.program, setup.full_hd(scene), SMALL_CARD)
    report.table("scenes", COLUMNS).append({"name": "1,000 instances", **result})
    if "gpu_bytes" in result:
        report.at_most("GPU memory for the instances, GiB", result["gpu_bytes"] / GIBIBYTE, 2)


def measure_cloud(setup: Setup, report: Report) -> None:
    file = setup.scratch / "cloud.ply"
    write_cloud(file, 1e7 * setup.scale**2)
    result = render_watched(setup.program, setup.full_hd(file), GIBIBYTE)
    report.table("scenes", COLUMNS).append({"name": "Ten million points", **result})
    if "gpu_bytes" in result:
        report.at_most("GPU memory for the points, GiB", result["gpu_bytes"] / GIBIBYTE, 1)


def run_scale(setup: Setup, report: Report) -> None:
    with report.attempt("meshes"):
        measure_meshes(setup, report)
    with report.attempt("instances"):
        measure_instances(setup, report)
    with report.attempt("cloud"):
        measure_cloud(setup, report)
    report.note(NOTE)
