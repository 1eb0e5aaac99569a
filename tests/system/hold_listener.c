/*
 * Runs a command below a process that holds a seccomp listener, as WSL2's init
 * does with mirrored networking. Built by hosts.bats, and run as root.
 */
#include <sys/syscall.h>
#include <sys/wait.h>

#include <err.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <unistd.h>

int
main(int argc, char **argv)
{
	struct sock_filter allow = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);
	int status;

	if (argc < 2 ||
	    syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER,
		SECCOMP_FILTER_FLAG_NEW_LISTENER,
		&(struct sock_fprog){ 1, &allow }) == -1)
		err(99, "seccomp");
	if (fork() == 0) {
		execvp(argv[1], argv + 1);
		err(99, "%s", argv[1]);
	}
	return wait(&status) == -1 || !WIFEXITED(status) ? 99
							 : WEXITSTATUS(status);
}
