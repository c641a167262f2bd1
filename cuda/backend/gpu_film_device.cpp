#include "backend/gpu_film_device.h"

#include "backend/check.h"
#include "backend/launches.h"

namespace tintype {

GpuFilmDevice::GpuFilmDevice(int cuda_index) : index_(cuda_index) {
    select();
    stream_ = make_stream(true);
    sum_.reserve(1);
}

/// The current device belongs to a thread, and any thread may call.
void GpuFilmDevice::select() const { check(cudaSetDevice(index_), "starting"); }

FilmDevice::Bytes GpuFilmDevice::allocate(size_t bytes) {
    select();
    return {allocate_on_device(bytes).release(), [](std::byte* memory) { CudaRelease{}(memory); }};
}

void GpuFilmDevice::clear(void* memory, size_t bytes) {
    if (bytes == 0) return;
    select();
    check(cudaMemsetAsync(memory, 0, bytes, stream_.get()), "clearing the film");
    check(cudaStreamSynchronize(stream_.get()), "clearing the film");
}

void GpuFilmDevice::copy(void* to, const void* from, size_t bytes) {
    select();
    copy_bytes(to, from, bytes, stream_.get());
}

uint32_t GpuFilmDevice::run(const FilmStage& stage, uint32_t count) {
    const bool returns = std::holds_alternative<kernel::AccumulateBatch>(stage);
    if (returns) clear(sum_.data(), sizeof(uint32_t));
    run_in(stream_.get(), stage, count);
    return returns ? download(sum_.data(), 1).front() : 0;
}

void GpuFilmDevice::run_in(CUstream_st* stream, const FilmStage& stage, uint32_t count) {
    select();
    launch_film_stage(stage, count, sum_.data(), stream);
    check(cudaStreamSynchronize(stream), "working on the film");
}

}  // namespace tintype
