/*
 * When sudo starts the installer, it runs as you, and becomes root again only
 * to start a program. That way no second password is needed.
 */
#pragma once

/* A program that is started after powers_down() cannot become root again. */
void powers_down(void);
void powers_up(void);
