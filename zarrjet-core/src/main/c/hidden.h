// Marks a function that the library's files share, but do not export.
#pragma once

#define HIDDEN __attribute__((visibility("hidden")))
