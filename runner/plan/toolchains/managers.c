#include <stddef.h>

#include "runner/plan/toolchains/managers.h"

#define SHIMMED "bin libexec shims versions version plugins *env.d"
#define CONDA_ROOTS                                                     \
	"miniconda3 anaconda3 miniforge3 mambaforge micromamba .conda " \
	".local/share/mamba"

const struct manager managers[] = {
	/* Node. */
	{ ".nvm .config/nvm", "NVM_DIR", .choices = "versions/node/*" },
	{ ".local/share/fnm .fnm", "FNM_DIR",
	    .choices = "node-versions/*/installation",
	    .library = ON_MACOS("Library/Application Support/fnm") },
	{ ".nodenv", "NODENV_ROOT", true, "nodenv", SHIMMED,
	    .selectors = "NODENV_VERSION" },
	{ ".volta", "VOLTA_HOME", true, .parts = "bin tools layout.v*" },
	{ ".npm-global .npm-packages", "NPM_CONFIG_PREFIX",
	    .parts = "bin lib/node_modules" },
	{ ".local/lib/node_modules", .choices = "[!@]* @*/*" },
	{ ".local/share/pnpm", "PNPM_HOME", .parts = "bin global nodejs .tools",
	    .library = ON_MACOS("Library/pnpm") },
	{ ".config/yarn/global", .parts = "node_modules" },
	{ ".bun", "BUN_INSTALL", .parts = "bin install/global/node_modules" },

	/* Python. */
	{ ".pyenv", "PYENV_ROOT", true, "pyenv", SHIMMED, .python = true,
	    .selectors = "PYENV_VERSION" },
	{ ".local/share/uv/python", "UV_PYTHON_INSTALL_DIR", true, "uv", ".",
	    .python = true },
	{ ".local/share/uv/tools", "UV_TOOL_DIR", .choices = "*" },
	{ ".local/share/pipx .local/pipx", "PIPX_HOME", .parts = "shared",
	    .choices = "venvs/*",
	    .library = ON_MACOS("Library/Application Support/pipx") },
	{ ".virtualenvs .cache/pypoetry/virtualenvs .local/share/virtualenvs",
	    "WORKON_HOME", .choices = "*",
	    .library = ON_MACOS("Library/Caches/pypoetry/virtualenvs") },
	{ CONDA_ROOTS, "MAMBA_ROOT_PREFIX",
	    .parts = "bin condabin include lib libexec share ssl *-conda-*",
	    .choices = "envs/*", .python = true },

	/* Other languages. */
	{ ".rbenv", "RBENV_ROOT", true, "rbenv", SHIMMED,
	    .selectors = "RBENV_VERSION" },
	{ ".cargo", "CARGO_HOME", .parts = "bin" },
	{ ".rustup", "RUSTUP_HOME", true, "rustup",
	    "toolchains settings.toml update-hashes downloads tmp",
	    .selectors = "RUSTUP_TOOLCHAIN" },
	{ ".goenv", "GOENV_ROOT", true, "goenv", SHIMMED,
	    .selectors = "GOENV_VERSION" },
	{ "sdk", .choices = "go[0-9]*" },
	{ ".sdkman", "SDKMAN_DIR", .choices = "candidates/*/*" },

	/* Any language. Nix needs nothing: its store is part of the system. */
	{ ".asdf", "ASDF_DATA_DIR", true, "asdf",
	    "bin lib shims installs plugins version.txt defaults",
	    .python = true, .selectors = "ASDF_*_VERSION" },
	{ ".local/share/mise", "MISE_DATA_DIR", true, "mise",
	    "bin shims installs plugins migrations", .python = true,
	    .selectors = "MISE_*_VERSION" },
	{ "/home/linuxbrew/.linuxbrew .linuxbrew", "HOMEBREW_PREFIX",
	    .parts = "bin sbin include lib libexec opt share Cellar "
		     "etc/ca-certificates etc/openssl*",
	    .python = true },
	{ NULL }
};
