/* The package registries that your own tools are set to use. */
#pragma once

#include "base/text.h"

/* Asks npm, pip and cargo. Adds each host as a word for --network-allow. */
void find_registries(struct strings *rules);
