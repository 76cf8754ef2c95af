#include "commands/setup/setup.h"

#include "diag/topics.h"

#include <string.h>

// The list marks a folder as a root. docs/build-systems.md gives its format, which every later
// release must read.
#define LIST_NAME "nvccw-root.list"
#define LOCK_NAME "nvccw-root.lock"
#define TRIAL_NAME "nvccw-root.trial"
#define LIST_HEADING "nvccw root, format "
enum { FORMAT = 1, LARGEST_FILE = 1 << 26 };

static const char *const kind_words[] = {
    [ENTRY_FOLDER] = "folder", [ENTRY_LINK] = "link", [ENTRY_COPY] = "copy", [ENTRY_TEXT] = "text"};

typedef struct {
    Invocation *invocation;
    Arena *arena;
    const char *path;
    Entries listed; // what earlier runs made
} Root;

const char *setup_path(const Invocation *invocation, const char *folder, const char *name)
{
    if (invocation->env.platform == PLATFORM_WINDOWS)
        name = str_replace(invocation->arena, name, "/", "\\");
    return path_join(invocation->arena, invocation->env.platform, folder, name);
}

static const char *place(const Root *root, const char *name)
{
    return setup_path(root->invocation, root->path, name);
}

static bool refuse(const Root *root, const char *path, const char *fault, const char *fix)
{
    invocation_fail(root->invocation, &topics[TOPIC_SETUP_FOLDER],
                    str_format(root->arena, "%s %s", path, fault), fix);
    return false;
}

static bool check_written(const Root *root, const char *path, const char *failure)
{
    return !failure || refuse(root, path, str_format(root->arena, "cannot be written: %s", failure),
                              "choose a folder that you can write in, and run setup again");
}

static const Entry *find(Entries entries, const char *name)
{
    LIST_EACH (const Entry, entry, entries)
        if (str_equal(entry->name, name))
            return entry;
    return NULL;
}

// Setup's own files are not counted, since a run that was cut short may have left only those.
static bool is_free_or_a_root(const Root *root)
{
    StrList names = fs_list(root->arena, root->path);
    if (strlist_contains(names, LIST_NAME))
        return true;
    LIST_EACH (const char *, name, names)
        if (!str_starts_with(*name, "nvccw-root."))
            return refuse(root, root->path,
                          str_format(root->arena, "holds %s, which setup did not make", *name),
                          "name a new or empty folder");
    return true;
}

static bool read_entry(Root *root, const char *line)
{
    const char *word = str_until(root->arena, line, " "), *name = str_after(line, " ");
    if (!name || !*name || path_is_absolute(root->invocation->env.platform, name) ||
        strlist_contains(str_split(root->arena, name, "/\\"), ".."))
        return false;
    for (size_t kind = 0; kind < COUNT_OF(kind_words); kind++)
        if (str_equal(word, kind_words[kind])) {
            LIST_PUSH(root->arena, &root->listed, (Entry){(EntryKind)kind, .name = name});
            return true;
        }
    return false;
}

static bool read_list(Root *root)
{
    const char *path = place(root, LIST_NAME);
    if (fs_info(path).kind == FILE_ABSENT)
        return true;
    Buffer contents = {0};
    const char *failure = fs_read(root->arena, path, LARGEST_FILE, &contents);
    if (failure)
        return refuse(root, path, str_format(root->arena, "cannot be read: %s", failure), NULL);

    StrList lines = str_split(root->arena, buffer_text(&contents), "\r\n");
    int format = lines.count ? version_parse(str_after(lines.items[0], LIST_HEADING)).major : 0;
    if (format > FORMAT)
        return refuse(root, path, "was written by a later release of nvccw",
                      "run that release's setup, or delete the folder first");
    bool is_sound = format == FORMAT;
    for (size_t i = 1; i < lines.count && is_sound; i++)
        is_sound = read_entry(root, lines.items[i]);
    return is_sound || refuse(root, path, "is damaged", "delete the folder, and run setup again");
}

static bool write_list(const Root *root, Entries first, Entries second)
{
    Arena *arena = root->arena;
    Buffer text = {0};
    buffer_add_text(arena, &text, str_format(arena, LIST_HEADING "%d\n", FORMAT));
    for (size_t i = 0; i < first.count + second.count; i++) {
        Entry entry = i < first.count ? first.items[i] : second.items[i - first.count];
        buffer_add_text(arena, &text,
                        str_format(arena, "%s %s\n", kind_words[entry.kind], entry.name));
    }
    const char *path = place(root, LIST_NAME);
    return check_written(root, path, fs_write(arena, path, text.items, text.count));
}

// False if a link is on the way, which could lead into the real toolkit.
static bool is_inside(const Root *root, const char *name)
{
    for (const char *slash = strchr(name, '/'); slash; slash = strchr(slash + 1, '/'))
        if (fs_is_link(place(root, str_slice(root->arena, name, (size_t)(slash - name)))))
            return false;
    return true;
}

static bool is_present(const Root *root, const char *name)
{
    const char *path = place(root, name);
    return is_inside(root, name) && (fs_is_link(path) || fs_info(path).kind != FILE_ABSENT);
}

// Whether it is still the kind of thing that setup made, and not the user's replacement.
static bool is_as_made(const Root *root, const Entry *entry)
{
    const char *path = place(root, entry->name);
    if (!is_inside(root, entry->name))
        return false;
    if (fs_is_link(path))
        return entry->kind == ENTRY_LINK;
    FileKind expected = entry->kind == ENTRY_FOLDER ? FILE_FOLDER : FILE_REGULAR;
    return entry->kind != ENTRY_LINK && fs_info(path).kind == expected;
}

static bool is_ours(const Root *root, const char *name)
{
    LIST_EACH (const Entry, entry, root->listed)
        if (str_equal(entry->name, name) && is_as_made(root, entry))
            return true;
    return false;
}

static bool has_room_for(const Root *root, Entries entries)
{
    LIST_EACH (const Entry, entry, entries) {
        bool is_shared_folder = entry->kind == ENTRY_FOLDER && is_as_made(root, entry);
        if (is_present(root, entry->name) && !is_shared_folder && !is_ours(root, entry->name))
            return refuse(root, place(root, entry->name),
                          "is in the way, and setup did not make it",
                          "move it elsewhere, and run setup again");
    }
    return true;
}

// Backwards, so that a folder has been emptied when its turn comes.
static void remove_outdated(const Root *root, Entries entries)
{
    for (size_t i = root->listed.count; i-- > 0;) {
        const Entry *old = &root->listed.items[i], *new = find(entries, old->name);
        if ((!new || new->kind != old->kind) && is_as_made(root, old))
            fs_remove(place(root, old->name));
    }
}

// A copy that is already right keeps its time, so that nothing is rebuilt because of it.
static bool is_copy_of(const char *path, const char *original)
{
    Arena scratch = {0};
    Buffer ours = {0}, theirs = {0};
    bool is_copy = !fs_read(&scratch, original, LARGEST_FILE, &theirs) &&
                   !fs_read(&scratch, path, theirs.count, &ours) && ours.count == theirs.count &&
                   memcmp(buffer_text(&ours), buffer_text(&theirs), ours.count) == 0;
    arena_release(&scratch);
    return is_copy;
}

// A toolkit's DLLs take gigabytes, so they are hard links where Windows allows that, and are
// compared without being read. A copy has its original's time.
static const char *make_dll(Arena *arena, const char *source, const char *path)
{
    FileInfo ours = fs_info(path), theirs = fs_info(source);
    if (ours.kind == FILE_REGULAR && ours.size == theirs.size && ours.modified == theirs.modified)
        return NULL;
    fs_remove(path);
    return fs_link(source, path) ? fs_copy(arena, source, path) : NULL;
}

static const char *make(Arena *arena, const Entry *entry, const char *path)
{
    const char *source = entry->source;
    switch (entry->kind) {
    case ENTRY_FOLDER:
        return fs_make_folders(arena, path);
    case ENTRY_LINK:
        fs_remove(path);
        return fs_link(source, path);
    case ENTRY_COPY:
        if (entry->is_dll)
            return make_dll(arena, source, path);
        return is_copy_of(path, source) ? NULL : fs_copy(arena, source, path);
    case ENTRY_TEXT:
        return fs_update(arena, path, source, strlen(source));
    }
    return NULL;
}

static bool replace(const Root *root, Entries entries)
{
    // Old and new are both listed meanwhile, so that a run that is cut short can be repeated.
    if (!write_list(root, root->listed, entries))
        return false;
    remove_outdated(root, entries);
    LIST_EACH (const Entry, entry, entries) {
        const char *path = place(root, entry->name);
        if (!check_written(root, path, make(root->arena, entry, path)))
            return false;
    }
    return write_list(root, entries, (Entries){0});
}

static void add_copies(const Root *root, Entries *entries, // NOLINT(misc-no-recursion)
                       const char *name, const char *source)
{
    Arena *arena = root->arena;
    bool is_folder = fs_info(source).kind == FILE_FOLDER;
    LIST_PUSH(arena, entries, (Entry){is_folder ? ENTRY_FOLDER : ENTRY_COPY, name, source});
    StrList children = is_folder ? fs_list(arena, source) : (StrList){0};
    LIST_EACH (const char *, child, children)
        add_copies(root, entries, str_format(arena, "%s/%s", name, *child),
                   setup_path(root->invocation, source, *child));
}

static bool can_link_to(const Root *root, const char *target)
{
    const char *trial = place(root, TRIAL_NAME);
    fs_remove(trial);
    bool is_linked = !fs_link(target, trial) && fs_is_link(trial);
    fs_remove(trial);
    return is_linked;
}

// Windows has junctions only to folders, and neither on FAT nor across a network.
static Entries with_copies_for_links(const Root *root, Entries entries)
{
    Entries possible = {0};
    LIST_EACH (const Entry, entry, entries) {
        if (entry->is_dll && is_present(root, entry->name) && !is_ours(root, entry->name))
            continue;
        if (entry->is_dll)
            LIST_PUSH(root->arena, &possible,
                      (Entry){ENTRY_COPY, entry->name, entry->source, .is_dll = true});
        else if (entry->kind != ENTRY_LINK ||
                 (fs_info(entry->source).kind == FILE_FOLDER && can_link_to(root, entry->source)))
            LIST_PUSH(root->arena, &possible, *entry);
        else
            add_copies(root, &possible, entry->name, entry->source);
    }
    return possible;
}

bool manifest_apply(Invocation *invocation, const char *path, Entries entries)
{
    Root root = {invocation, invocation->arena, .path = path};
    if (!check_written(&root, path, fs_make_folders(invocation->arena, path)) ||
        !is_free_or_a_root(&root))
        return false;
    int lock = fs_lock(place(&root, LOCK_NAME));
    bool is_read = read_list(&root);
    if (is_read && invocation->env.platform == PLATFORM_WINDOWS)
        entries = with_copies_for_links(&root, entries);
    bool is_filled = is_read && has_room_for(&root, entries) && replace(&root, entries);
    fs_unlock(lock);
    return is_filled;
}
