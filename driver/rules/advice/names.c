// A header, name or PTX instruction that another release of CUDA has.
#include "facts/toolkit/names.h"
#include "rules/rule.h"

#include <string.h>

// Compilers show the inline namespaces, as in thrust::THRUST_200400_750_NS and cuda::std::__4.
static const char *without_inline_namespaces(Arena *arena, const char *name)
{
    StrList parts = str_split(arena, name, ": "), kept = {0};
    LIST_EACH (const char *, part, parts)
        if (!str_matches_any(*part, "struct class") &&
            (part == parts.items || !str_matches_any(*part, "*_NS _V_* CUB_* __*")))
            strlist_push(arena, &kept, *part);
    return str_join(arena, kept, "::");
}

// An error quotes the name, and perhaps its scope, before or after it.
static StrList quoted_names(Arena *arena, const char *text)
{
    StrList pieces = str_split(arena, str_after(text, "error"), "'"), names = {0};
    const char *first = pieces.count > 1 ? without_inline_namespaces(arena, pieces.items[1]) : "";
    if (pieces.count < 4 || str_contains(pieces.items[2], "did you mean")) {
        strlist_push(arena, &names, first);
        return names;
    }
    const char *second = without_inline_namespaces(arena, pieces.items[3]);
    strlist_extend(arena, &names,
                   STRS(str_join(arena, STRS(first, second), "::"),
                        str_join(arena, STRS(second, first), "::")));
    return names;
}

// For "cub::DeviceTopK::MaxKeys", nvcc's front end does not say which part it lacks.
static StrList scopes_in_code(Arena *arena, const char *code)
{
    StrList words = str_split(arena, code, " \t\n()<>,;{}[]=&*!"), scopes = {0};
    LIST_EACH (const char *, word, words) {
        const char *name = *word + strspn(*word, ":");
        for (const char *end = strstr(name, "::"); end; end = strstr(end + 2, "::"))
            strlist_push(arena, &scopes, str_slice(arena, name, (size_t)(end - name)));
    }
    return scopes;
}

// As the index spells them.
static StrList missing_names(Arena *arena, const Message *error)
{
    const char *text = error->text;
    StrList names = {0};
    if (str_starts_with(text, "ptxas")) {
        strlist_push(arena, &names, str_format(arena, "ptx::%s", message_quoted(arena, text)));
    } else if (str_contains(text, "fatal error")) {
        StrList words = str_split(arena, str_after(text, "fatal error"), " :'");
        LIST_EACH (const char *, word, words)
            strlist_push(arena, &names, str_format(arena, "<%s>", *word));
    } else if (str_contains(text, "followed by '::'")) {
        names = scopes_in_code(arena, error->code);
    } else {
        names = quoted_names(arena, text);
    }
    return names;
}

static const char *toolkit_advice(Plan *plan, Lifetime lifetime)
{
    if (!plan_machine(plan))
        return NULL;
    Machine machine = *plan->facts->machine;
    machine.oldest = lifetime.first;
    machine.newest = lifetime.last;
    return toolchain_advice(plan->arena, &machine);
}

static bool explain_name(Plan *plan, const char *name)
{
    Arena *arena = plan->arena;
    Version own = {plan->facts->toolkit.version.major, plan->facts->toolkit.version.minor};
    Lifetime lifetime;
    if (!own.major || !names_is_lacking(name, own, &lifetime))
        return false;
    bool is_gone = version_compare(own, lifetime.first) >= 0;
    const char *advice = toolkit_advice(plan, lifetime);
    const char *edit = is_gone ? "update the code" : "use code that was written for this toolkit";
    plan_refuse(plan,
                str_format(arena, "%s has no %s; the %s release known to have it is CUDA %s",
                           plan_toolkit(plan),
                           str_starts_with(name, "ptx::")
                               ? str_format(arena, "PTX %s", name + strlen("ptx::"))
                               : name,
                           is_gone ? "last older" : "first newer",
                           version_text(arena, is_gone ? lifetime.last : lifetime.first)),
                advice ? str_format(arena, "%s, or %s", edit, advice) : edit);
    return true;
}

static void explain_missing_name(Plan *plan, Match match)
{
    StrList names = missing_names(plan->arena, match.message);
    LIST_EACH (const char *, name, names)
        if (explain_name(plan, *name))
            return;
}

const Rule rule_other_release = {
    {"NW648", "other-release", "the code uses a name that this release of CUDA lacks",
     "nvccw has an index of the headers, the runtime's and the driver's names, those of Thrust, CUB\n"
     "and libcu++, and the PTX instructions that differ among the toolkits from 11.2 on. A few\n"
     "releases were not read, so one of those may be the first or last with the name. The index has no names of\n"
     "cuBLAS and the other libraries.\n"},
    STAGE_ADVICE,
    SYMPTOMS({"*error*identifier '*' is undefined*\n"
              "*error*has no member*\n"
              "*error*the global scope has no '*\n"
              "*error*name followed by '::' must be*\n"
              "*error: '*' *not*declared*\n"
              "*error: '*' *does not name a *\n"
              "*error: '*' is not a member of*\n"
              "*error: *undeclared identifier '*\n"
              "*error: unknown type name '*\n"
              "*error: no * named '*' in *\n"
              "*error C2039:*\n*error C2065:*\n*error C3861:*\n"
              "*fatal error: *: No such file*\n"
              "*fatal error: '*' file not found\n"
              "*fatal error C1083:*\n"
              "ptxas*Not a name of any known instruction: '*\n"
              "ptxas*Unknown modifier '*",
              .handle = explain_missing_name},
             {"*error: A __device__ variable cannot be marked constexpr*",
              .cause = "$TOOLKIT is too old for a __device__ variable that is constexpr",
              .remedy = "use CUDA 11.4 or later; `nvccw doctor` lists those that are installed"}),
};
