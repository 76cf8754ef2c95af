// What `nvccw doctor` found, as a value, and the two ways of showing it.
#pragma once

#include "base/str.h"

typedef enum {
    SECTION_TOOLKITS,
    SECTION_COMPILERS,
    SECTION_PAIRS,
    SECTION_DRIVER,
    SECTION_GPUS,
    SECTION_PYTORCH,
    SECTION_FOLDERS,
    SECTION_SETTINGS,
    SECTION_SETTING_PROBLEMS,
    SECTION_CHOSEN,
    SECTION_TRIAL,
    SECTION_PATH,
    SECTION_WINDOWS,
    SECTION_COUNT,
} Section;

typedef enum {
    STATUS_INFO,
    STATUS_OK,
    STATUS_WARNING,
    STATUS_ERROR, // no build can work
} Status;

typedef enum { FIELD_TEXT, FIELD_TRUTH, FIELD_LIST } FieldKind;

// A fact for scripts, which depend on its name.
typedef struct {
    const char *name;
    FieldKind kind;
    const char *text; // may be NULL
    bool truth;
    StrList list;
} Field;

typedef struct {
    Section section;
    Status status;
    const char *subject, *summary;
    StrList details;
    const char *fix;
    LIST(Field) fields;
} Finding;

typedef struct {
    Arena *arena;
    LIST(Finding *) findings;
} Checkup;

// A new finding has STATUS_INFO, and the caller gives it a summary.
Finding *checkup_add(Checkup *checkup, Section section, const char *subject);
void checkup_text(Checkup *checkup, Finding *finding, const char *name, const char *text);
void checkup_truth(Checkup *checkup, Finding *finding, const char *name, bool truth);
void checkup_list(Checkup *checkup, Finding *finding, const char *name, StrList list);
size_t checkup_count(const Checkup *checkup, Status status);

// `fix` is NULL unless it is a warning or an error.
void finding_set(Finding *finding, Status status, const char *summary, const char *fix);

const char *checkup_as_text(const Checkup *checkup, bool has_colour);
const char *checkup_as_json(const Checkup *checkup);
