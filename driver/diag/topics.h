// The topics that belong to no rule.
#pragma once

#include "diag/diagnostic.h"

typedef enum {
    TOPIC_USAGE,
    TOPIC_SETTINGS,
    TOPIC_NO_TOOLKIT,
    TOPIC_LOOP,
    TOPIC_CANNOT_START,
    TOPIC_SHIMS,
    TOPIC_WRITE_FAILED,
    TOPIC_MORE_MESSAGES,
    TOPIC_BUILD_FOLDER,
    TOPIC_SETUP_FOLDER,
    TOPIC_SETUP_TOOLKIT,
    TOPIC_RUN,
    TOPIC_PIN,
    TOPIC_FIXED_PATH,
    TOPIC_TOOLKIT_CHOICE,
    TOPIC_UNKNOWN_FAILURE,
    TOPIC_INSTALL,
    TOPIC_MSBUILD,
    TOPIC_MSBUILD_HOOKS,
    TOPIC_COUNT,
} TopicId;

extern const Topic topics[TOPIC_COUNT];
