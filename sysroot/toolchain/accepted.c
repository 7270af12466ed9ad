#include "toolchain/accepted.h"

#include "base/text.h"

/* The toolkit's own header has the last word on which compilers it accepts. */
bool toolkit_accepts(const Plan *plan, const struct component *toolkit, const Compiler *compiler, struct error *err)
{
    const char *place = toolkit->recipe ? toolkit->recipe->host_check : NULL;
    const struct entry *header = place ? plan_find_in(plan, toolkit, place) : NULL;
    if (!header || !header->source)
        return true;
    AUTO_OUTCOME struct outcome outcome = {0};
    if (!compiler_run(compiler, LIST("-E", "-dM", "-D__CUDACC__", "-D__NVCC__", "-x", "c++", header->source), &outcome,
                      err))
        return false;
    g_autofree char *why = text_find(outcome.output, "error: (?:#error )?(?:-- )?(unsupported.*?)(?: The nvcc flag|$)");
    g_autofree char *title = component_title(toolkit);
    return !why
        || fail(err, header->source, "%s rejects the host compiler %s %s (%s): %s", title,
                compiler->clang ? "clang" : "gcc", compiler->version, compiler->command, why)
        || hint(err, "pass a compiler that it supports with --host-cxx");
}
