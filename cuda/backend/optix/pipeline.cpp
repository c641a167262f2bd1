#include "backend/optix/pipeline.h"

#include <array>
#include <map>
#include <mutex>
#include <span>
#include <string_view>
#include <vector>

#include "backend/check.h"
#include "backend/optix/support.h"

namespace tintype {

namespace embedded {
extern const std::string_view optix_programs;
}

namespace optix {
namespace {

// The records of the binding table, in order: a ray-generation program for each Program, one for misses that does
// nothing, and the hit groups as Primitives and Search number them.
constexpr std::array ray_generators{"__raygen__closest_hits", "__raygen__visibilities", "__raygen__survey"};
constexpr std::array any_hits{"__anyhit__nearest", "__anyhit__ties", "__anyhit__shadow"};
constexpr std::array intersections{"__intersection__nearest", "__intersection__ties", "__intersection__shadow",
                                   "__intersection__survey"};

OptixPipelineCompileOptions compile_options(bool is_flat) {
    constexpr auto triangles = static_cast<unsigned>(OPTIX_PRIMITIVE_TYPE_FLAGS_TRIANGLE);
    return {.traversableGraphFlags = is_flat ? OPTIX_TRAVERSABLE_GRAPH_FLAG_ALLOW_SINGLE_GAS
                                             : OPTIX_TRAVERSABLE_GRAPH_FLAG_ALLOW_SINGLE_LEVEL_INSTANCING,
            .numPayloadValues = payload_words,
            .numAttributeValues = 2,
            .pipelineLaunchParamsVariableName = "launch_block",
            .usesPrimitiveTypeFlags = is_flat ? triangles : triangles | OPTIX_PRIMITIVE_TYPE_FLAGS_CUSTOM};
}

OptixModule compile(OptixDeviceContext context, const OptixPipelineCompileOptions& options) {
    const OptixModuleCompileOptions defaults{};
    const std::string_view ptx = embedded::optix_programs;
    OptixModule module = nullptr;
    check(optixModuleCreate(context, &defaults, &options, ptx.data(), ptx.size(), nullptr, nullptr, &module),
          "compiling the tracer");
    return module;
}

std::vector<OptixProgramGroup> group_programs(OptixDeviceContext context, OptixModule module, bool is_flat) {
    std::vector<OptixProgramGroupDesc> wanted;
    const auto add = [&](OptixProgramGroupKind kind) -> OptixProgramGroupDesc& {
        wanted.emplace_back().kind = kind;
        return wanted.back();
    };
    for (const char* name : ray_generators) add(OPTIX_PROGRAM_GROUP_KIND_RAYGEN).raygen = {module, name};
    add(OPTIX_PROGRAM_GROUP_KIND_MISS).miss = {};
    for (const char* name : any_hits)
        add(OPTIX_PROGRAM_GROUP_KIND_HITGROUP).hitgroup = {.moduleAH = module, .entryFunctionNameAH = name};
    for (const char* name : std::span(intersections).first(is_flat ? 0 : intersections.size()))
        add(OPTIX_PROGRAM_GROUP_KIND_HITGROUP).hitgroup = {.moduleIS = module, .entryFunctionNameIS = name};

    const OptixProgramGroupOptions defaults{};
    std::vector<OptixProgramGroup> groups(wanted.size());
    check(optixProgramGroupCreate(context, wanted.data(), wanted.size(), &defaults, nullptr, nullptr, groups.data()),
          "compiling the tracer");
    return groups;
}

}  // namespace

const Pipeline& Pipeline::of(const DeviceInfo& gpu, Scenes scenes) {
    static std::mutex mutex;
    static std::map<std::pair<OptixDeviceContext, Scenes>, Pipeline> pipelines;
    const std::scoped_lock lock(mutex);
    const std::pair key(context_of(gpu), scenes);
    if (!pipelines.contains(key)) pipelines.emplace(key, Pipeline(key.first, scenes));
    return pipelines.at(key);
}

Pipeline::Pipeline(OptixDeviceContext context, Scenes scenes) : context_(context) {
    const bool is_flat = scenes == Scenes::flat;
    const OptixPipelineCompileOptions options = compile_options(is_flat);
    const std::vector<OptixProgramGroup> groups = group_programs(context, compile(context, options), is_flat);
    const OptixPipelineLinkOptions linking{.maxTraceDepth = 1};
    for (OptixPipeline& made : pipelines_) {
        check(optixPipelineCreate(context, &options, &linking, groups.data(), groups.size(), nullptr, nullptr, &made),
              "linking the tracer");
    }

    std::vector<Record> records(groups.size());
    for (size_t i = 0; i < groups.size(); ++i)
        check(optixSbtRecordPackHeader(groups[i], &records[i]), "linking the tracer");
    const size_t bytes = records.size() * sizeof(Record);
    void* memory = nullptr;
    tintype::check(cudaMalloc(&memory, bytes), "starting OptiX");
    tintype::check(cudaMemcpy(memory, records.data(), bytes, cudaMemcpyHostToDevice), "starting OptiX");
    tintype::check(cudaStreamSynchronize(nullptr), "starting OptiX");  // which the tracers' streams do not wait for
    records_ = static_cast<Record*>(memory);
    record_count_ = records.size();
}

void Pipeline::launch(Program program, const LaunchBlock* block, uint32_t count, CUstream stream,
                      kernel::Lane lane) const {
    if (count == 0) return;
    const Record* miss = records_ + ray_generators.size();
    const OptixShaderBindingTable table{
        .raygenRecord = address_of(records_ + static_cast<uint32_t>(program)),
        .missRecordBase = address_of(miss),
        .missRecordStrideInBytes = sizeof(Record),
        .missRecordCount = 1,
        .hitgroupRecordBase = address_of(miss + 1),
        .hitgroupRecordStrideInBytes = sizeof(Record),
        .hitgroupRecordCount = static_cast<unsigned>(records_ + record_count_ - (miss + 1))};
    check(optixLaunch(pipelines_[static_cast<size_t>(lane)], stream, address_of(block), sizeof(LaunchBlock), &table,
                      count, 1, 1),
          "tracing rays");
}

}  // namespace optix

void load_optix(const DeviceInfo& gpu) {
    using optix::Pipeline;
    for (const auto scenes : {Pipeline::Scenes::any, Pipeline::Scenes::flat}) Pipeline::of(gpu, scenes);
}

}  // namespace tintype
