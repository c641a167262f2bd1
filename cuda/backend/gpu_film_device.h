#pragma once

#include "backend/memory.h"
#include "render/film/film_device.h"

namespace tintype {

class GpuFilmDevice final : public FilmDevice {
public:
    explicit GpuFilmDevice(int cuda_index);

    bool is_host() const override { return false; }
    Bytes allocate(size_t bytes) override;
    void clear(void* memory, size_t bytes) override;
    void copy(void* to, const void* from, size_t bytes) override;
    uint32_t run(const FilmStage& stage, uint32_t count) override;
    void run_in(CUstream_st* stream, const FilmStage& stage, uint32_t count) override;

private:
    void select() const;

    int index_;
    Stream stream_;               // urgent, so that it serves readers of the film while another traces
    DeviceBuffer<uint32_t> sum_;  // only accumulating uses it, which one thread does
};

}  // namespace tintype
