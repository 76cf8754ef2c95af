// Files of the source tree that are compiled in, so that one copied executable is an install.
#pragma once

typedef struct {
    const char *path; // from the project's root: "config/toolkits.ini"
    const char *text;
} Asset;

// Written by scripts/embed. Ends with a row of NULLs.
extern const Asset assets[];
// A checksum of them all, so that two releases never share unpacked files.
extern const char assets_stamp[];

// NULL if there is no such file.
const char *asset_text(const char *path);
