#include <string.h>

#include "channel/image.h"

bool
is_image_name(const char *name)
{
	return strlen(name) <= NAME_LENGTH_MAX &&
	    words_match(WORDS("[A-Za-z0-9]*"), name) &&
	    !words_match(WORDS("*[!A-Za-z0-9._-]*"), name);
}
