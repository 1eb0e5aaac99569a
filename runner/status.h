/* The exit status of a launch that fails for a reason of ours, as for env(1).
 */
#pragma once

#define OUR_FAILURE 125
