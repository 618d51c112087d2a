// The scalar unit. It reads and writes shared memory itself, and tells the model afterwards.
#include <algorithm>

#include "stream.h"

namespace ascend_lab {

std::atomic<bool> isWatched(false);

namespace {

// The model hears at least this often of a loop that only uses scalars.
const size_t kMostAccesses = 1 << 16;
const size_t kPage = 4096;

// What an access outside all memory gets.
void* poison() {
    alignas(16) static thread_local uint8_t cell[16];
    return memset(cell, 0xFF, sizeof cell);
}

bool isSameTensor(const Operand& a, const Operand& b) {
    if (a.kind != b.kind) {
        return false;
    }
    if (a.kind == Operand::kGlobal) {
        return a.global.base == b.global.base && a.global.bytes == b.global.bytes &&
               a.global.type.name == b.global.type.name;
    }
    // An element of a sized tensor has as many fewer bytes left as it lies further on.
    auto end = [](const Local& each) { return each.bytes < 0 ? -1 : each.offset + each.bytes; };
    return a.local.tensor.id == b.local.tensor.id && end(a.local) == end(b.local) &&
           a.local.type.name == b.local.type.name;
}

int64_t sizeOf(const Operand& tensor) {
    return tensor.kind == Operand::kGlobal ? tensor.global.type.size : tensor.local.type.size;
}

// Cores take turns, so one that only reads the same words again and again would wait for ever.
void waitForOthers(Core& core) {
    std::vector<Operand> words;
    for (const Run& run : core.runs) {
        words.push_back(run.first);
    }
    ask("@poll", {list(words.data(), words.size())});
}

// Memory must be as the instructions before this access left it.
void catchUp(Core& core) {
    if (core.accesses >= kMostAccesses) {
        bool isPolling = std::all_of(core.runs.begin(), core.runs.end(), [](const Run& run) {
            return run.first.kind == Operand::kGlobal && run.phase == Run::kReadOfOld &&
                   run.stride == 0;
        });
        if (isPolling) {
            waitForOthers(core);
        }
        core.reportRuns();
        core.send();
    }
    if (core.isAhead) {
        flush();
    }
}

Run::Phase phaseOf(Core& core, uintptr_t address, size_t size, bool writes) {
    if (writes) {
        auto& page = core.written[address / kPage];
        for (size_t at = address % kPage; at < std::min(address % kPage + size, kPage); ++at) {
            page[at] = true;
        }
        return Run::kWrite;
    }
    auto page = core.written.find(address / kPage);
    bool isOwn = page != core.written.end() && page->second[address % kPage];
    return isOwn ? Run::kReadOfOwn : Run::kReadOfOld;
}

void note(Core& core, uint32_t site, const Operand& element, uintptr_t address, bool writes) {
    ++core.accesses;
    int64_t size = sizeOf(element);
    Run::Phase phase = phaseOf(core, address, size, writes);
    size_t slot = 3 * size_t(site) + phase;
    if (slot >= core.openRuns.size()) {
        core.openRuns.resize(slot + 1);
    }
    if (size_t open = core.openRuns[slot]) {
        Run& run = core.runs[open - 1];
        int64_t stride = address - run.last;
        bool isInStep = run.count == 1 ? stride % size == 0 : stride == run.stride;
        if (isInStep && isSameTensor(run.first, element)) {
            run.last = address;
            run.stride = stride;
            ++run.count;
            return;
        }
    }
    core.runs.push_back({site, phase, element, address, size, 1});
    core.openRuns[slot] = core.runs.size();
}

// An access that is outside all memory: the model reports it before the kernel goes on.
void noteStray(Core& core, const Operand& element, bool writes) {
    core.reportRuns();
    core.add(core.here(), writes ? "SetValue.run" : "GetValue.run", Core::kWanted, {element, 1});
    core.await();
}

const Placed& placeOf(Core& core, Handle tensor) {
    auto known = core.placed.find(tensor.id);
    if (known != core.placed.end()) {
        return known->second;
    }
    Answer answer = ask("@place", {Local{tensor, typeOf<uint8_t>()}});
    Region memory = {uintptr_t(answer.whole[0]), size_t(answer.whole[1])};
    int64_t address = answer.whole[2];
    Extent extent = {reinterpret_cast<uint8_t*>(memory.start + address), address, answer.whole[3]};
    return core.placed[tensor.id] = {extent, memory};
}

// The widest type of which `size` bytes at `address` are whole elements.
Type rawType(uintptr_t address, size_t size) {
    static constexpr Type kTypes[] = {typeOf<uint8_t>(), typeOf<uint16_t>(), typeOf<uint32_t>(),
                                      typeOf<uint64_t>()};
    return kTypes[__builtin_ctzll(address | size | 8)];
}

void noteRaw(Core& core, uintptr_t address, size_t size, bool writes) {
    catchUp(core);
    Type type = size == core.lent.size ? core.lent : rawType(address, size);
    Operand element = nullptr;
    if (core.locals.holds(address, size)) {
        auto tensor = core.tensorAt.upper_bound(address);
        if (tensor == core.tensorAt.begin()) {
            return;
        }
        --tensor;
        element = Local{tensor->second, type, int64_t(address - tensor->first)};
    } else if (const Region* region = regionOf(core, address, size)) {
        element =
            Global{reinterpret_cast<void*>(region->start), type, int64_t(address - region->start)};
    } else {
        auto last = reinterpret_cast<void*>(address + size - type.size);
        return noteStray(core, Global{last, type}, writes);
    }
    uint32_t site = core.here();
    int64_t& offset =
        element.kind == Operand::kLocal ? element.local.offset : element.global.offset;
    for (size_t done = 0; done < size; done += type.size, offset += type.size) {
        note(core, site, element, address + done, writes);
    }
}

inline void watch(uintptr_t address, size_t size, bool writes) {
    if (!isWatched.load(std::memory_order_relaxed)) {
        isWatched = true;
    }
    if (address - SHARED_START >= uintptr_t(SHARED_END - SHARED_START)) {
        return;
    }
    if (running == nullptr) {
        if (address < DEVICE_END) {
            reportHostAccess(address);
        }
    } else if (running->announced == reinterpret_cast<void*>(address)) {
        running->announced = nullptr;
    } else if (size != 0) {
        noteRaw(*running, address, size, writes);
    }
}

void* access(Core& core, const Operand& element, uintptr_t address, bool exists, bool writes) {
    if (!exists) {
        noteStray(core, element, writes);
        return poison();
    }
    note(core, core.here(), element, address, writes);
    core.announced = reinterpret_cast<void*>(address);
    return reinterpret_cast<void*>(address);
}

}  // namespace

// The model is asked about memory that is not mapped yet: a NumPy array that the kernel has not
// touched so far, or the target of a pointer that it has loaded.
const Region* regionOf(Core& core, uintptr_t address, size_t size) {
    for (const Region& region : core.reached) {
        if (region.holds(address, size)) {
            return &region;
        }
    }
    core.add(core.here(), "@reach", Core::kWanted, {address});  // `ask` would end a loop's runs
    Answer answer = core.await();
    Region region = {uintptr_t(answer.whole[0]), size_t(answer.whole[1])};
    if (!region.holds(address, size)) {
        return nullptr;
    }
    reach(core, region);
    return &core.reached.back();
}

void Core::reportRuns() {
    if (runs.empty()) {
        return;
    }
    for (Run::Phase phase : {Run::kReadOfOld, Run::kWrite, Run::kReadOfOwn}) {
        const char* name = phase == Run::kWrite ? "SetValue.run" : "GetValue.run";
        for (const Run& run : runs) {
            if (run.phase == phase) {
                add(run.site, name, kDropped,
                    {run.first, run.count, run.stride / sizeOf(run.first)});
                openRuns[3 * size_t(run.site) + phase] = 0;
            }
        }
    }
    runs.clear();
    written.clear();
    accesses = 0;
}

void* scalar(const Local& tensor, bool writes) {
    if (running == nullptr) {
        reportOutsideKernel(writes ? "SetValue" : "GetValue");
        return poison();
    }
    const Placed& placed = placeOf(*running, tensor.tensor);
    catchUp(*running);
    uintptr_t address = uintptr_t(placed.extent.pointer) + tensor.offset;
    bool exists = placed.memory.holds(address, tensor.type.size);
    return access(*running, tensor, address, exists, writes);
}

void* scalar(const Global& tensor, bool writes) {
    if (running == nullptr) {
        reportOutsideKernel(writes ? "SetValue" : "GetValue");
        return poison();
    }
    catchUp(*running);
    uintptr_t address = uintptr_t(tensor.base) + tensor.offset;
    bool exists = regionOf(*running, address, tensor.type.size) != nullptr;
    return access(*running, tensor, address, exists, writes);
}

void* scalarEither(const Local& tensor) {
    if (running == nullptr || !placeOf(*running, tensor.tensor).holds(tensor)) {
        return scalar(tensor, false);
    }
    catchUp(*running);
    running->lent = tensor.type;
    return extentOf(tensor).pointer;
}

void* scalarEither(const Global& tensor) {
    uintptr_t address = uintptr_t(tensor.base) + tensor.offset;
    bool isDeclared = tensor.offset >= 0 && (tensor.bytes < 0 || tensor.offset < tensor.bytes);
    if (running == nullptr || !isDeclared || !regionOf(*running, address, tensor.type.size)) {
        return scalar(tensor, false);
    }
    catchUp(*running);
    running->lent = tensor.type;
    return reinterpret_cast<void*>(address);
}

Extent extentOf(const Local& tensor) {
    if (running == nullptr || tensor.tensor.id == 0) {
        return {nullptr, 0, 0};
    }
    Extent whole = placeOf(*running, tensor.tensor).extent;
    running->tensorAt[uintptr_t(whole.pointer)] = tensor.tensor;
    int64_t bytes = tensor.bytes < 0 ? whole.bytes - tensor.offset : tensor.bytes;
    return {whole.pointer + tensor.offset, whole.address + tensor.offset, bytes};
}

}  // namespace ascend_lab

// With -fsanitize=kernel-address, g++ calls these before each load and store, and leaves them to
// us. That is how a raw __gm__ or __ubuf__ pointer gets the checks of GetValue and SetValue.
#pragma GCC visibility push(default)
extern "C" {
#define ASCEND_LAB_WATCH(size)                            \
    void __asan_load##size##_noabort(uintptr_t address) { \
        ascend_lab::watch(address, size, false);          \
    }                                                     \
    void __asan_store##size##_noabort(uintptr_t address) { ascend_lab::watch(address, size, true); }
ASCEND_LAB_WATCH(1)
ASCEND_LAB_WATCH(2)
ASCEND_LAB_WATCH(4)
ASCEND_LAB_WATCH(8)
ASCEND_LAB_WATCH(16)
void __asan_loadN_noabort(uintptr_t address, size_t size) {
    ascend_lab::watch(address, size, false);
}
void __asan_storeN_noabort(uintptr_t address, size_t size) {
    ascend_lab::watch(address, size, true);
}
void __asan_handle_no_return() {}
void __asan_before_dynamic_init(const char*) {}
void __asan_after_dynamic_init() {}
}
#pragma GCC visibility pop
