/*
 * For a start through sudo: being you, and root again for the moment it takes
 * to start a program, so that no second password is needed.
 */
#pragma once

/* No program that is started while they are down can take them up. */
void powers_down(void);
void powers_up(void);
