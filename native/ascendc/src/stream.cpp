#include "stream.h"

#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>

namespace ascend_lab {

thread_local Core* running = nullptr;

namespace {

void addTensor(Batch& call, const char* kind, int64_t origin, Type type, int64_t offset,
               int64_t bytes) {
    call.values.string(kind);
    call.values.string(type.name);
    call.numbers.insert(call.numbers.end(), {origin, offset, bytes});
}

void addNumber(Batch& call, const char* kind, const Operand& value) {
    call.values.string(kind);
    memcpy(&call.numbers.emplace_back(), &value.whole, sizeof value.whole);
}

// Most tensors are used just as a queue handed them out, and the model has those already.
bool isAsMade(const Core& core, const Local& local) {
    const char* type =
        local.tensor.id < core.madeAs.size() ? core.madeAs[local.tensor.id] : nullptr;
    return type == local.type.name && local.offset == 0 && local.bytes < 0;
}

// What seldom differs from one call to the next goes in the form, and the rest in the numbers.
void addOperand(Core& core, const Operand& value) {
    Batch& call = core.call;
    Json& form = call.values;
    if (value.kind == Operand::kText && value.text != nullptr) {
        return form.string(value.text);
    }
    // A global variable may hold a handle that only another core has.
    bool isUnset =
        value.kind == Operand::kHandle && (value.whole == 0 || size_t(value.whole) >= core.known);
    if (isUnset || value.kind == Operand::kText || value.kind == Operand::kNone) {
        form.text += "null,";
        return;
    }
    if (value.kind == Operand::kBool) {
        form.text += value.whole ? "true," : "false,";
        return;
    }
    form.open();
    if (value.kind == Operand::kType) {
        form.string("type");
        form.string(value.text);
    } else if (value.kind == Operand::kLocal && isAsMade(core, value.local)) {
        addNumber(call, "handle", value.local.tensor);
    } else if (value.kind == Operand::kLocal) {
        const Local& local = value.local;
        addTensor(call, "local", local.tensor.id, local.type, local.offset, local.bytes);
    } else if (value.kind == Operand::kGlobal) {
        const Global& global = value.global;
        addTensor(call, "global", intptr_t(global.base), global.type, global.offset, global.bytes);
    } else if (value.kind == Operand::kList) {
        form.string("list");
        for (size_t i = 0; i < value.parts.count; ++i) {
            addOperand(core, static_cast<const Operand*>(value.parts.first)[i]);
        }
    } else if (value.kind == Operand::kBytes) {
        form.string("bytes");
        for (size_t i = 0; i < value.parts.count; ++i) {
            form.number(static_cast<const uint8_t*>(value.parts.first)[i]);
        }
    } else if (value.kind == Operand::kHandle || value.kind == Operand::kReal) {
        addNumber(call, value.kind == Operand::kReal ? "real" : "handle", value);
    } else {
        bool isHuge = value.kind == Operand::kUnsigned && value.whole < 0;
        addNumber(call, isHuge ? "unsigned" : "whole", value);
    }
    form.close();
}

// Adds a call of the kernel's own, after the scalar accesses that came before it.
Core* call(const char* name, Core::Result result, Operands operands) {
    Core* core = running;
    if (core == nullptr) {
        reportOutsideKernel(name);
        return nullptr;
    }
    core->reportRuns();
    core->add(core->here(), name, result, operands);
    core->isAhead = true;
    // Without the hooks, nothing would make a raw pointer wait for the instructions before it.
    if (result != Core::kWanted && (core->isInStep || !isWatched)) {
        flush();
    }
    return core;
}

[[noreturn]] void stopWith(const char* name, const char* text) {
    ask(name, {text});
    if (running == nullptr) {
        fprintf(stderr, "%s\n", text);
        abort();
    }
    running->leave();
}

}  // namespace

void Json::close() {
    if (text.back() == ',') {
        text.pop_back();
    }
    text += "],";
}

void Json::number(int64_t value) {
    char digits[24];
    text.append(digits, std::to_chars(digits, digits + sizeof digits, value).ptr);
    text += ',';
}

void Json::string(const char* value) {
    text += '"';
    // The model accepts control characters as they are.
    while (const char* special = strpbrk(value, "\"\\")) {
        text.append(value, special) += {'\\', *special};
        value = special + 1;
    }
    text.append(value) += "\",";
}

// Following frame pointers takes nanoseconds, where backtrace() takes microseconds.
__attribute__((noinline)) uint32_t Sites::here(const void* outermost) {
    struct Frame {
        const Frame* caller;
        void* returnAddress;
    };
    void* stack[kDepth];
    int depth = 0;
    auto frame = static_cast<const Frame*>(__builtin_frame_address(0));
    while (depth < kDepth) {
        stack[depth++] = frame->returnAddress;
        if (frame->caller <= frame || frame->caller >= outermost) {
            break;
        }
        frame = frame->caller;
    }
    return of(stack, depth);
}

uint32_t Sites::of(void* const* returnAddresses, int depth) {
    uint64_t hash = 0;
    for (int i = 0; i < depth; ++i) {
        hash = (hash ^ (hash >> 29) ^ uintptr_t(returnAddresses[i])) * 0x9E3779B97F4A7C15;
    }
    auto [entry, isNew] = known_.try_emplace(hash, stacks_.size());
    if (isNew) {
        stacks_.emplace_back(returnAddresses, returnAddresses + depth);
    }
    return entry->second;
}

void Core::add(uint32_t site, const char* name, Result result, Operands operands) {
    // An operand may point at memory that is not there, and the crash must leave the batch whole.
    std::string& form = call.values.text;
    form.assign(reinterpret_cast<const char*>(&site), sizeof site);
    call.values.number(result);
    call.values.string(name);
    call.numbers.assign(1, 0);
    for (const Operand& operand : operands) {
        addOperand(*this, operand);
    }
    known += result == kKept;
    auto [entry, isNew] = forms.try_emplace(form, forms.size());
    if (isNew) {
        batch.values.open();
        batch.values.open();
        for (void* address : sites.stack(site)) {
            batch.values.number(intptr_t(address));
        }
        batch.values.close();
        batch.values.text.append(form, sizeof site);
        batch.values.close();
    }
    call.numbers[0] = entry->second;
    batch.numbers.insert(batch.numbers.end(), call.numbers.begin(), call.numbers.end());
    if (batch.numbers.size() >= batchNumbers) {
        batchNumbers = std::min(4 * batchNumbers, Batch::kMostNumbers);
        send();
    }
}

void Core::send() {
    fflush(stdout);  // so that what the kernel printed comes before any finding
    if (!batch.numbers.empty() && !batch.sendTo(socket)) {
        leave();  // the model has ended the launch
    }
}

Answer Core::await() {
    send();
    Answer answer;
    if (!receiveAll(socket, &answer, sizeof answer)) {
        leave();
    }
    isAhead = false;
    return answer;
}

bool sendAll(int socket, const void* data, size_t size) {
    for (auto next = static_cast<const char*>(data); size > 0;) {
        ssize_t moved = TEMP_FAILURE_RETRY(send(socket, next, size, MSG_NOSIGNAL));
        if (moved <= 0) {
            return false;
        }
        next += moved;
        size -= moved;
    }
    return true;
}

bool receiveAll(int socket, void* data, size_t size) {
    for (auto next = static_cast<char*>(data); size > 0;) {
        ssize_t moved = TEMP_FAILURE_RETRY(recv(socket, next, size, 0));
        if (moved <= 0) {
            return false;
        }
        next += moved;
        size -= moved;
    }
    return true;
}

// On the socket: the sizes of the two parts in bytes, a JSON array, and the numbers.
bool Batch::sendTo(int socket) {
    uint64_t sizes[2];
    std::string& text = values.text;
    text.insert(0, std::string(sizeof sizes, ' ') + '[');
    values.close();
    text.pop_back();
    sizes[0] = text.size() - sizeof sizes;
    sizes[1] = numbers.size() * sizeof(int64_t);
    memcpy(text.data(), sizes, sizeof sizes);
    text.append(reinterpret_cast<const char*>(numbers.data()), sizes[1]);
    bool sent = sendAll(socket, text.data(), text.size());
    text.clear();
    numbers.clear();
    return sent;
}

void emit(const char* name, Operands operands) { call(name, Core::kDropped, operands); }

Handle make(const char* name, Operands operands) {
    Handle made;
    if (running != nullptr) {
        made.id = running->madeAs.size();
        const char*& type = running->madeAs.emplace_back();
        for (const Operand& operand : operands) {
            type = operand.kind == Operand::kType ? operand.text : type;
        }
    }
    call(name, Core::kKept, operands);
    return made;
}

Answer ask(const char* name, Operands operands) {
    Core* core = call(name, Core::kWanted, operands);
    return core != nullptr ? core->await() : Answer{};
}

void flush() {
    if (running != nullptr && (running->isAhead || !running->runs.empty())) {
        ask("@flush");
    }
}

const Place& place() {
    static const Place kHost = {false, 0, 1, 0, 1, 0, nullptr};
    return running != nullptr ? running->place : kHost;
}

bool onCore() { return running != nullptr && !running->isFunction; }

void failAssertion(const char* text) { stopWith("Assert", text); }

void refuse(const char* unmodelledCall) { stopWith("@refuse", unmodelledCall); }

}  // namespace ascend_lab
