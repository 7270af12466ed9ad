#include "smoke/device_code.h"

#define FATBIN_MAGIC "\x50\xED\x55\xBA"
#define BUNDLE_MAGIC "__CLANG_OFFLOAD_BUNDLE__"
#define MOST_TARGETS 256U

struct scan {
    const char *kernel;
    GPtrArray *targets;
    const uint8_t *image; /* the first that holds it */
    size_t image_size;
    size_t allowance; /* bytes that may still be searched: records can be made to overlap */
};

/* A little-endian number; 0 past the end. */
static uint64_t number(const uint8_t *data, size_t size, size_t offset, size_t width)
{
    uint64_t value = 0;
    for (size_t i = 0; offset <= size && width <= size - offset && i < width; i++)
        value |= (uint64_t)data[offset + i] << (8 * i);
    return value;
}

static bool spend(struct scan *scan, size_t bytes)
{
    scan->allowance -= MIN(scan->allowance, bytes);
    return scan->allowance > 0 && scan->targets->len < MOST_TARGETS;
}

static bool holds_kernel(struct scan *scan, const uint8_t *code, size_t size)
{
    if (!spend(scan, size) || !memmem(code, size, scan->kernel, strlen(scan->kernel)))
        return false;
    if (!scan->image) {
        scan->image = code;
        scan->image_size = size;
    }
    return true;
}

static void scan_fatbin(struct scan *scan, const uint8_t *data, size_t size)
{
    const uint64_t machine_code = 2; /* 1 is PTX */
    size_t at = number(data, size, 6, 2), length = number(data, size, 8, 8);
    if (at < 16 || at > size || length > size - at)
        return;
    for (size_t end = at + length; end - at >= 32 && spend(scan, 32);) {
        size_t header = number(data, end, at + 4, 4), payload = number(data, end, at + 8, 8);
        if (header < 32 || header > end - at || payload > end - at - header)
            return;
        g_autofree char *target = g_strdup_printf("sm_%" PRIu64, number(data, end, at + 28, 4));
        if (number(data, end, at, 2) == machine_code && holds_kernel(scan, data + at + header, payload))
            strings_add_once(scan->targets, target);
        at += header + payload;
    }
}

static void scan_bundle(struct scan *scan, const uint8_t *data, size_t size)
{
    size_t at = strlen(BUNDLE_MAGIC) + 8;
    for (uint64_t left = number(data, size, at - 8, 8); left > 0 && at + 24 <= size && spend(scan, 256); left--) {
        size_t offset = number(data, size, at, 8), length = number(data, size, at + 8, 8);
        size_t name_length = number(data, size, at + 16, 8);
        at += 24;
        if (name_length > MIN(size - at, 256) || offset > size || length > size - offset)
            return;
        g_autofree char *name = g_strndup((const char *)data + at, name_length);
        const char *target = strstr(name, "-gfx"); /* hipv4-amdgcn-amd-amdhsa--gfx90a:xnack- */
        if (target && holds_kernel(scan, data + offset, length))
            strings_add_once(scan->targets, target + 1);
        at += name_length;
    }
}

static void scan_all(struct scan *scan, const uint8_t *data, size_t size, const char *magic,
                     void (*scan_one)(struct scan *, const uint8_t *, size_t))
{
    const uint8_t *end = data + size;
    for (const uint8_t *at = data; (at = memmem(at, (size_t)(end - at), magic, strlen(magic))); at++)
        scan_one(scan, at, (size_t)(end - at));
}

static struct scan scan_for(const uint8_t *data, size_t size, const char *kernel)
{
    struct scan scan = {kernel, strings_new(), .allowance = 4 * size + MIB};
    if (size > 0) {
        scan_all(&scan, data, size, FATBIN_MAGIC, scan_fatbin);
        scan_all(&scan, data, size, BUNDLE_MAGIC, scan_bundle);
    }
    return scan;
}

GPtrArray *device_code_targets(const uint8_t *data, size_t size, const char *kernel)
{
    return scan_for(data, size, kernel).targets;
}

GBytes *device_code_image(const uint8_t *data, size_t size, const char *kernel)
{
    struct scan scan = scan_for(data, size, kernel);
    g_ptr_array_unref(scan.targets);
    return scan.image ? g_bytes_new(scan.image, scan.image_size) : NULL;
}
