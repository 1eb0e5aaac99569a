#include <sys/sysmacros.h>

#include <fcntl.h>
#include <limits.h>

#include "access/grants/devices.h"
#include "base/file.h"
#include "base/path.h"
#include "base/text.h"

#define KERNEL "the kernel's memory or log"
#define DISK "a whole disk"
#define CONSOLE "your screen, keyboard or terminal"

/* The numbers are those of the kernel's admin-guide/devices.txt. */
static const struct {
	unsigned major, first, last;
	const char *danger;
} fixed[] = {
	{ 1, 1, 2, KERNEL },	       /* mem, kmem */
	{ 1, 4, 4, KERNEL },	       /* port */
	{ 1, 11, 11, KERNEL },	       /* kmsg */
	{ 4, 0, 63, CONSOLE },	       /* ttyN; serial ports follow */
	{ 5, 0, 2, CONSOLE },	       /* tty, console, ptmx */
	{ 7, 0, UINT_MAX, CONSOLE },   /* vcs */
	{ 10, 223, 223, CONSOLE },     /* uinput */
	{ 10, 231, 231, KERNEL },      /* snapshot */
	{ 10, 236, 237, DISK },	       /* mapper/control, loop-control */
	{ 10, 239, 239, CONSOLE },     /* uhid */
	{ 13, 0, UINT_MAX, CONSOLE },  /* input */
	{ 21, 0, UINT_MAX, DISK },     /* sg */
	{ 29, 0, UINT_MAX, CONSOLE },  /* fb */
	{ 90, 0, UINT_MAX, DISK },     /* mtd */
	{ 136, 0, UINT_MAX, CONSOLE }, /* pts */
	{ 202, 0, UINT_MAX, KERNEL },  /* msr */
};

/* These drivers get their numbers at boot. */
static bool
is_disk_controller(dev_t number)
{
	AUTO_FREE char *link = format(
	    "/sys/dev/char/%u:%u/subsystem", major(number), minor(number));
	AUTO_FREE char *subsystem = read_link(AT_FDCWD, link);

	return subsystem != NULL &&
	    words_match(WORDS("nvme*", "bsg", "dax", "ubi", "ublk*"),
		path_name(subsystem));
}

const char *
device_danger(dev_t number)
{
	for (size_t i = 0; i < COUNT(fixed); i++)
		if (major(number) == fixed[i].major &&
		    minor(number) >= fixed[i].first &&
		    minor(number) <= fixed[i].last)
			return fixed[i].danger;
	return is_disk_controller(number) ? DISK : NULL;
}
