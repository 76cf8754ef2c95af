#include "diag/diagnostic.h"

Diagnostic *diagnostics_add(Arena *arena, Diagnostics *list, Severity severity, const Topic *topic,
                            const char *cause)
{
    LIST_PUSH(arena, list, (Diagnostic){.severity = severity, .topic = topic, .cause = cause});
    return &list->items[list->count - 1];
}

bool diagnostics_have_error(Diagnostics list)
{
    LIST_EACH (const Diagnostic, diagnostic, list)
        if (diagnostic->severity == SEVERITY_ERROR)
            return true;
    return false;
}

bool diagnostics_have(Diagnostics list, const char *cause)
{
    LIST_EACH (const Diagnostic, diagnostic, list)
        if (str_equal(diagnostic->cause, cause))
            return true;
    return false;
}

bool topic_is_called(const Topic *topic, const char *name)
{
    return str_equal_ignoring_case(topic->name, name) || str_equal_ignoring_case(topic->code, name);
}

const Topic *topics_find(Topics list, const char *name)
{
    LIST_EACH (const Topic *, topic, list)
        if (topic_is_called(*topic, name))
            return *topic;
    return NULL;
}

const char *topics_nearest(Arena *arena, Topics list, const char *name)
{
    StrList names = {0};
    LIST_EACH (const Topic *, topic, list)
        strlist_extend(arena, &names, STRS((*topic)->name, (*topic)->code));
    return str_nearest(arena, name, names);
}
