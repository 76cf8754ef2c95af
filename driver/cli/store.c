#include "cli/store.h"

#include "base/assets.h"
#include "cmdline/parse.h"
#include "diag/topics.h"
#include "os/system.h"
#include "probe/folders.h"

#include <inttypes.h>
#include <string.h>

enum { BUILD_SECONDS = 1800, LINES_OF_EVIDENCE = 6, MOST_ENTRIES = 64 };

// nvcc cuts paths at commas, and hands them to a shell in double quotes.
static void add_store(const Call *call, StrList *stores, const char *folder, const char *name)
{
    const char *store = path_join(call->arena, call->env.platform, folder, name);
    if (path_is_absolute(call->env.platform, store) && !strpbrk(store, ",\"$`") &&
        !strlist_contains(*stores, store))
        strlist_push(call->arena, stores, store);
}

const char *store_choose(const Call *call, const Cache *cache, size_t failures)
{
    Arena *arena = call->arena;
    StrList stores = {0};
    if (cache->folder)
        add_store(call, &stores, cache->folder, "store");
    if (failures < stores.count)
        return stores.items[failures];

    bool is_windows = call->env.platform == PLATFORM_WINDOWS;
    const char *user = env_get(&call->env, is_windows ? "USERNAME" : "USER");
    const char *name = str_format(arena, "nvccw-%s", str_hash(arena, user ? user : ""));
    Folders temps = folders_for_temporaries(arena, &call->env, true);
    LIST_EACH (const Folder, temp, temps)
        if (temp->state == FOLDER_USABLE)
            add_store(call, &stores, temp->path, name);
    if (failures < stores.count)
        return stores.items[failures];
    return path_join(arena, call->env.platform, call->env.folder, name);
}

static const char *make_parent(const Plan *plan, const char *path)
{
    return fs_make_folders(plan->arena, path_parent(plan->arena, plan->env.platform, path));
}

// Each use compares the file, so damage mends itself, and a sound file keeps its time.
static const char *unpack(const Plan *plan, const char *path, const char *text)
{
    Buffer contents = {0};
    const char *failure = make_parent(plan, path);
    if (failure || (!fs_read(plan->arena, path, strlen(text), &contents) &&
                    str_equal(buffer_text(&contents), text)))
        return failure;
    return fs_write(plan->arena, path, text, strlen(text));
}

static bool is_wanted(const Plan *plan, const char *name)
{
    LIST_EACH (const char *, shim, plan->shims) {
        size_t length = strlen(*shim);
        if (str_starts_with(name, *shim) && (name[length] == '/' || name[length] == '\0'))
            return true;
    }
    return false;
}

static bool cannot_write(const Plan *plan, Diagnostics *errors, const char *path, const char *why)
{
    diagnostics_add(plan->arena, errors, SEVERITY_ERROR, &topics[TOPIC_STORE],
                    str_format(plan->arena, "cannot write %s: %s", path, why))
        ->fix = "set NVCCW_CACHE_DIR to a folder that you can write in";
    return false;
}

Command store_side_command(const Plan *plan, StrList argv)
{
    Arena *arena = plan->arena;
    Command command = {.env = plan->env};
    env_set(arena, &command.env, PREPEND_VARIABLE, NULL);
    env_set(arena, &command.env, APPEND_VARIABLE, NULL);
    strlist_extend(arena, &command.argv, argv);
    const char *found = fs_find_program(arena, env_path(arena, &plan->env), argv.items[0]);
    if (found)
        command.argv.items[0] = found;
    return command;
}

static bool run_nvcc(const Plan *plan, const Product *product, const char *draft,
                     Diagnostics *errors)
{
    Arena *arena = plan->arena;
    Command command = store_side_command(plan, STRS(plan->facts->toolkit.nvcc));
    strlist_extend(arena, &command.argv, product->args);
    strlist_extend(arena, &command.argv, STRS("-o", draft));
    const char *output = "";
    if (exit_is_success(process_capture(arena, &command, BUILD_SECONDS, &output)))
        return true;
    if (str_contains(output, "No space left") || str_contains(output, "quota exceeded"))
        return cannot_write(plan, errors, draft, "the disk is full");

    const char *name = path_name(plan->env.platform, product->path);
    Diagnostic *error = diagnostics_add(arena, errors, SEVERITY_ERROR, product->topic,
                                        str_format(arena, "nvcc failed to build %s", name));
    error->details = str_split(arena, output, "\r\n");
    if (error->details.count > LINES_OF_EVIDENCE)
        error->details.count = LINES_OF_EVIDENCE;
    return false;
}

// The seal is written last, so a product that was cut short or changed since has none that fits.
static const char *seal_of(Arena *arena, const char *path)
{
    FileInfo info = fs_info(path);
    return str_format(arena, "%s.%" PRIu64 "-%" PRIu64, path, info.size, info.modified);
}

static bool is_sealed(Arena *arena, const char *path)
{
    return fs_info(seal_of(arena, path)).kind == FILE_REGULAR;
}

static bool build_and_seal(const Plan *plan, const Product *product, Diagnostics *errors)
{
    Arena *arena = plan->arena;
    Platform platform = plan->env.platform;
    const char *path = product->path;
    // The nvcc of a call that was killed may still be writing that call's draft.
    const char *name = str_format(arena, "%d-%s", system_process_id(), path_name(platform, path));
    const char *draft = path_join(arena, platform, path_parent(arena, platform, path), name);
    const char *failure = fs_write(arena, draft, "", 0); // fails sooner than nvcc would
    if (failure)
        return cannot_write(plan, errors, draft, failure);
    fs_remove(draft); // an archiver would add to it
    if (!run_nvcc(plan, product, draft, errors)) {
        fs_remove(draft);
        return false;
    }
    failure = fs_rename(draft, path);
    if (!failure)
        failure = fs_write(arena, seal_of(arena, path), "", 0);
    return !failure || cannot_write(plan, errors, path, failure);
}

static bool build(const Plan *plan, const Product *product, Diagnostics *errors)
{
    Arena *arena = plan->arena;
    const char *failure = make_parent(plan, product->path);
    if (failure)
        return cannot_write(plan, errors, product->path, failure);
    if (is_sealed(arena, product->path))
        return true;
    int lock = fs_lock(str_format(arena, "%s.lock", product->path));
    bool is_built = is_sealed(arena, product->path) || build_and_seal(plan, product, errors);
    fs_unlock(lock);
    return is_built;
}

bool store_supply(const Plan *plan, Diagnostics *errors)
{
    const char *store = plan->facts->store;
    if (!plan->shims.count && !plan->products.count)
        return true;
    const char *fault = fs_make_folders(plan->arena, store);
    if (!fault && (fs_is_link(store) || !fs_info(store).is_trusted)) // temp folders are shared
        fault = "it is a link, or belongs to another user";
    if (fault)
        return cannot_write(plan, errors, store, fault);
    cache_trim(plan->arena, plan->env.platform, store, MOST_ENTRIES);

    for (const Asset *asset = assets; asset->path; asset++) {
        const char *name = str_after(asset->path, "shims/");
        if (!name || !is_wanted(plan, name))
            continue;
        const char *path = plan_shim_path(plan, name), *failure = unpack(plan, path, asset->text);
        if (failure)
            return cannot_write(plan, errors, path, failure);
    }
    LIST_EACH (const Product, product, plan->products)
        if (!build(plan, product, errors))
            return false;
    return true;
}
