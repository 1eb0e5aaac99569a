/* fork(2) closes every kqueue in the child, and the monitor is a child. */
#pragma once

/* For a pthread_atfork(3) handler: puts an empty queue at this number. */
void queue_renew(int queue);
