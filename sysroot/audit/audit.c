#include "audit/audit.h"

#include "audit/diagnose.h"
#include "base/bounds.h"
#include "base/depfile.h"
#include "base/text.h"

struct auditor {
    Audit *audit;
    const struct intended *sysroot;
    const Owners *owners;
    Links *links;
    GHashTable *reported; /* struct finding */
};

static guint mixed(const void *first, const void *second)
{
    return (guint)(((uintptr_t)first * UINT64_C(0x9E3779B97F4A7C15)) >> 32) ^ g_direct_hash(second);
}

static guint finding_hash(const void *key)
{
    const struct finding *finding = key;
    return mixed(finding->rule, finding->path);
}

static gboolean findings_equal(const void *first, const void *second)
{
    const struct finding *a = first;
    const struct finding *b = second;
    return a->rule == b->rule && a->path == b->path;
}

static guint diagnosis_hash(const void *key)
{
    const struct diagnosis *diagnosis = key;
    return mixed(diagnosis->rule, diagnosis->subject) + mixed(diagnosis->root, diagnosis->workspace)
        + diagnosis->trouble;
}

static gboolean diagnoses_equal(const void *first, const void *second)
{
    const struct diagnosis *a = first;
    const struct diagnosis *b = second;
    return a->trouble == b->trouble && same(a->toolkit, b->toolkit) && a->subject == b->subject && a->root == b->root
        && a->rule == b->rule && a->workspace == b->workspace;
}

static const struct explanation *explain(const struct auditor *auditor, const struct diagnosis *diagnosis)
{
    struct explanation *explanation = g_hash_table_lookup(auditor->audit->explanations, diagnosis);
    if (!explanation) {
        explanation = explanation_new(diagnosis, auditor->sysroot);
        g_hash_table_insert(auditor->audit->explanations, g_memdup2(diagnosis, sizeof *diagnosis), explanation);
    }
    return explanation;
}

static void add_findings(const struct auditor *auditor, const Log *log)
{
    g_autoptr(Examiner) examiner =
        examiner_new(log, auditor->owners, auditor->links, auditor->sysroot, auditor->audit->names);
    EACH (const struct complaint, complaint, log->complaints) {
        g_autoptr(GArray) diagnoses = diagnose(examiner, complaint);
        for (guint i = 0; i < diagnoses->len; i++) {
            const struct diagnosis *diagnosis = &g_array_index(diagnoses, struct diagnosis, i);
            struct finding finding = {complaint->paths->pdata[i], complaint->rule, complaint->source, NULL};
            if (diagnosis->trouble == TROUBLE_NONE || g_hash_table_contains(auditor->reported, &finding))
                continue;
            finding.explanation = explain(auditor, diagnosis);
            struct finding *kept = g_memdup2(&finding, sizeof finding);
            g_ptr_array_add(auditor->audit->findings, kept);
            g_hash_table_add(auditor->reported, kept);
        }
    }
}

static Log *read_input(Audit *audit, const char *file, struct error *err)
{
    g_autofree char *text = text_read(same(file, "-") ? "/dev/stdin" : file, MAX_LOG_BYTES, err);
    if (!text)
        return NULL;
    g_autoptr(Log) log = log_read(text, audit->names, audit->warnings);
    bool is_log = log->complaints->len || log->lacks_list || log->is_bazels;
    if (!is_log && !log->has_errors && depfile_is_one(text))
        return log_of_depfile(text, audit->names);
    if (is_log)
        return g_steal_pointer(&log);
    return null_after(fail(err, file, "%s is neither a depfile nor a Bazel log", file)
                      || hint(err, "pass a .d file that the compiler wrote with -MD, or Bazel's output"));
}

static void note_gaps(Audit *audit, const char *file, const Log *log, struct error *gap)
{
    if (log->lacks_list)
        (void)(fail(gap, file, "%s has Bazel's complaint, but not the quoted paths that follow it", file)
               || hint(gap, "paste the lines after the complaint too"));
    if (log->unknown) {
        warnings_add(audit->warnings, "this complaint was not understood: %s", log->unknown);
        (void)(fail(gap, file, "%s has a complaint about headers in words that gpuroot does not know: %s", file,
                    log->unknown)
               || hint(gap, "pass all of Bazel's output, or the depfile of the action that failed"));
    }
    if (log->has_errors && !log->complaints->len && !log->lacks_list && !log->unknown)
        warnings_add(audit->warnings, "%s has errors, but none of them is about a header", file);
}

Audit *audit_files(const GPtrArray *files, const struct intended *sysroot, const struct survey *survey,
                   struct error *err)
{
    enum { CHUNK = 64 * 1024 };
    g_autoptr(Audit) audit = g_new(Audit, 1);
    *audit = (Audit){g_ptr_array_new_with_free_func(g_free), warnings_new(), g_string_chunk_new(CHUNK),
                     g_hash_table_new_full(diagnosis_hash, diagnoses_equal, g_free, explanation_free)};
    g_autoptr(Owners) owners = owners_new(survey->vendors, sysroot->manifest, audit->names);
    g_autoptr(Links) links = links_new(survey->links, audit->names);
    g_autoptr(GHashTable) reported = g_hash_table_new(finding_hash, findings_equal);
    const struct auditor auditor = {audit, sysroot, owners, links, reported};

    AUTO_ERROR struct error gap = {0};
    EACH (const char, file, files) {
        g_autoptr(Log) log = read_input(audit, file, err);
        if (!log)
            return NULL;
        add_findings(&auditor, log);
        note_gaps(audit, file, log, &gap);
    }
    if (gap.message && audit->findings->len == 0) {
        error_move(err, &gap);
        return NULL;
    }
    return g_steal_pointer(&audit);
}

void audit_free(Audit *audit)
{
    g_ptr_array_unref(audit->findings);
    warnings_free(audit->warnings);
    g_string_chunk_free(audit->names);
    g_hash_table_unref(audit->explanations);
    g_free(audit);
}
