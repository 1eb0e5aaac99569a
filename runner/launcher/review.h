#pragma once

#include "base/text.h"

/* Names what is held in these trees. On a terminal, one key reviews it. */
void offer_review(const struct strings *trees);
