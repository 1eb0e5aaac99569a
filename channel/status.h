/* The exit status of a launch that fails by itself, as for env(1). */
#pragma once

#define OUR_FAILURE 125
