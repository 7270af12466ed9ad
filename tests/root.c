/* A root other than this machine's. */
#include "support/support.h"

#include "pipeline/build.h"

static void expect_real(Root *root, const char *path, const char *expected)
{
    g_autofree char *real = root_real(root, path);
    cr_expect(same(real, expected), "%s gave %s", path, real ? real : "nothing");
}

Test(root, links_resolve_inside, IN_DIRECTORY)
{
    shell("mkdir -p image/opt/kit; cd image; ln -s /opt/kit absolute; ln -s ../../../opt opt/up; ln -s /usr/bin host");
    shell("ln -s loop image/loop");
    AUTO_ERROR struct error err = {0};
    g_autoptr(Root) root = root_open("image", &err);
    cr_assert(root);
    expect_real(root, "/absolute", "/opt/kit");
    expect_real(root, "/absolute/..", "/opt");
    expect_real(root, "/opt/up/kit", "/opt/kit");
    expect_real(root, "/../..", "/");
    expect_real(root, "/host", NULL);
    expect_real(root, "/loop", NULL);

    g_autoptr(GPtrArray) found = root_glob(root, "/", "{host/*,opt/u?/k*}");
    g_autofree char *paths = strings_join(found, " ");
    cr_expect_str_eq(paths, "/opt/up/kit");
    cr_expect(root_check(root, &err));
}

Test(root, a_plan_holds_the_roots_files_and_none_of_this_machines, IN_DIRECTORY)
{
    shell("lay_out <<<'cuda image/opt/kit'; lay_out <<<'link image/usr/local/cuda -> /opt/kit'");
    shell("lay_out <<<'library image/opt/kit/lib/libcublas.so.13 libcublas.so.13 libz.so.1'");
    shell("lay_out <<<'library image/extra/libz.so.1 libz.so.1'; lay_out <<<'file image/etc/ld.so.conf /extra'");
    AUTO_ERROR struct error err = {0};
    g_autoptr(Origin) origin = origin_open("image", NULL, &(struct work){.threads = 1}, &err);
    g_autoptr(Plan) plan = build_plan(&(struct request){.origin = origin, .no_host = true}, &err);
    cr_assert(plan, "%s", err.message);
    cr_expect_str_eq(plan_find(plan, "cuda/bin/nvcc")->real, "/opt/kit/bin/nvcc");
    cr_expect_str_eq(plan_find(plan, "usr/lib/gpuroot/libz.so.1")->real, "/extra/libz.so.1");

    g_autofree char *image = path_real("image");
    g_autoptr(GPtrArray) entries = plan_entries(plan, NULL);
    EACH (const struct entry, entry, entries)
        cr_expect(entry->text || path_below(entry->file, image), "%s", entry->file);
}

Test(root, its_own_compiler_is_asked, IN_DIRECTORY)
{
    shell("lay_out <<<'file p/a'; gpuroot build -q --no-smoke --add p=p --dir image");
    shell("cp image/usr/lib/gpuroot/* image/lib/*-linux-gnu");
    AUTO_ERROR struct error err = {0};
    g_autoptr(GPtrArray) installs = strings_of(LIST("p=/p"));
    g_autoptr(Origin) origin = origin_open("image", NULL, &(struct work){.threads = 1}, &err);
    g_autoptr(Plan) plan = build_plan(&(struct request){.origin = origin, .installs = installs}, &err);
    cr_assert(plan, "%s", err.message);
    /* On this machine that name is a link. */
    cr_expect_str_eq(plan_find(plan, "usr/bin/g++")->real, "/usr/bin/g++");
}
