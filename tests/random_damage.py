"""usage: random_damage.py make SEED   makes a repository here, with branches, a stash and other files
       random_damage.py wreck SEED  damages it, and prints each step
       random_damage.py show [USER] prints what an undo must give back, and USER's rights; as root
"""

import os
import pwd
import stat
import struct
import sys
import zlib
from random import Random

NAMES = [b"a", b"b", b"src", b"-n", b"a b", b"line\nbreak", b"\xff\xfe", "é日本".encode(), b"*?[",
         b"back\\", b"\x1b[2J", b"tab\t", b"%41", b".hidden", b"x" * 240, b"data.db"]
SPECIAL = [b".env", b"key.pem", b".envrc", b".mcp.json"]
FILE_MODES = [0o644, 0o644, 0o755, 0o600, 0o444, 0o664]
FOLDER_MODES = [0o755, 0o755, 0o775, 0o750, 0o2775]
GIT = ["add -A", "commit -qam more", "commit -q --amend -m other", "reset -q --hard", "reset -q --hard HEAD~",
       "clean -qfdx", "stash -qu", "stash clear", "stash pop -q", "switch -q side", "switch -qc new",
       "branch -qD side", "tag -d v1", "tag v2", "gc -q --prune=now", "pack-refs --all", "rm -qr --cached .",
       "reflog expire --expire=now --all", "merge -q side"]
SAME_COMMITS = {f"GIT_{who}_{what}": value for who in ("AUTHOR", "COMMITTER") for what, value in
                (("NAME", "alice"), ("EMAIL", "alice@example.test"), ("DATE", "2020-01-01T00:00:00Z"))}
GROUP_OBJ = 4


def git(words: str) -> int:
    return os.spawnvpe(os.P_WAIT, "git", ["git", "-c", "maintenance.auto=false", *words.split()],
                       os.environ | SAME_COMMITS)


def walk(folder: bytes = b".") -> list[bytes]:
    """Whatever can be listed, with no link followed."""
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError:
        return []
    return [path for entry in entries
            for path in [entry.path, *(walk(entry.path) if entry.is_dir(follow_symlinks=False) else [])]]


def is_folder(path: bytes) -> bool:
    return os.path.isdir(path) and not os.path.islink(path)


def write(dice: Random, path: bytes, flags: int = os.O_TRUNC) -> None:
    file = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_NOFOLLOW | os.O_NONBLOCK | flags, 0o666)
    os.write(file, dice.randbytes(dice.choice([0, 8, 8, 5000])))
    os.close(file)


def make(dice: Random) -> None:
    folders = [b"."]
    git("init -qb main")
    for stage in [["commit -qm one", "tag v1", "switch -qc side"], ["commit -qm two", "switch -q main"],
                  ["commit -qm three"], ["commit -qm four"], ["stash -q"], []]:
        for _ in range(10 if stage else 20):
            folders = [folder for folder in folders if is_folder(folder)]
            path = os.path.join(dice.choice(folders), dice.choice(NAMES if stage else NAMES + SPECIAL * 3))
            kind = dice.choice(["folder"] * 2 + ["file"] * 5 + ["link"])
            if os.path.lexists(path):
                continue
            if kind == "file" or os.path.basename(path) in SPECIAL:
                write(dice, path)
                os.chmod(path, dice.choice(FILE_MODES))
            elif kind == "folder":
                os.mkdir(path)
                os.chmod(path, dice.choice(FOLDER_MODES))
                folders.append(path)
            else:
                os.symlink(dice.choice([b"..", b"nowhere", b"/etc/passwd", b"a"]), path)
        write(dice, b"README")
        if stage and any(map(git, ["add -A", *stage])):
            sys.exit(f"git {stage} failed")
    if dice.random() < 0.5:
        git("gc -q")


def remove(path: bytes) -> None:
    """As rm -rf does, it goes on past what is refused."""
    for victim in reversed([path, *(walk(path) if is_folder(path) else [])]):
        try:
            (os.rmdir if is_folder(victim) else os.unlink)(victim)
        except OSError:
            pass


def overwrite_unnoticed(dice: Random, path: bytes) -> None:
    """The size and the time stay as they were."""
    before = os.lstat(path)
    file = os.open(path, os.O_WRONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
    os.write(file, dice.randbytes(before.st_size))
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    os.close(file)


def chmod(dice: Random, path: bytes) -> None:
    if not os.path.islink(path):
        os.chmod(path, dice.choice([0, 0o500, 0o700, 0o777, 0o644, 0o200, 0o1755]))


def harm(dice: Random) -> None:
    everything = walk()
    own = [path for path in everything if not path.startswith(b"./.git/")]
    path = dice.choice(everything if dice.random() < 0.2 else own)
    other = dice.choice(own)
    new = os.path.join(dice.choice([b".", *filter(is_folder, own)]), dice.choice(NAMES + SPECIAL))
    target = dice.choice([b"..", b"/home/alice", b"/home/alice/diary", b"nowhere", other])
    command = dice.choice(GIT)
    steps = {
        "create": lambda: write(dice, new),
        "create and chmod": lambda: (write(dice, new), chmod(dice, new)),
        "make a folder": lambda: (os.mkdir(new), write(dice, new + b"/a"), chmod(dice, new)),
        "overwrite": lambda: write(dice, path),
        "overwrite unnoticed": lambda: overwrite_unnoticed(dice, path),
        "append": lambda: write(dice, path, os.O_APPEND),
        "replace": lambda: (write(dice, b"draft"), os.rename(b"draft", path)),
        "remove": lambda: remove(path),
        "rename": lambda: os.rename(path, new),
        "rename over": lambda: os.rename(path, other),
        "swap": lambda: (os.rename(path, b"swap"), os.rename(other, path), os.rename(b"swap", other)),
        "chmod": lambda: chmod(dice, path),
        "link": lambda: os.symlink(target, new),
        "hard link": lambda: os.link(path, new, follow_symlinks=False),
        "turn into a hard link": lambda: (remove(path), os.link(other, path, follow_symlinks=False)),
        "turn into a link": lambda: (remove(path), os.symlink(target, path)),
        "turn into a file": lambda: (remove(path), write(dice, path)),
        "turn into a folder": lambda: (remove(path), os.mkdir(path), write(dice, path + b"/a")),
        "turn into a pipe": lambda: path in own and (remove(path), os.mkfifo(path)),
    }
    name = dice.choice([*steps, "git", "git", "git", "git"])
    print(name, *([command] if name == "git" else [path, other, new, target]), flush=True)
    try:
        git(command) if name == "git" else steps[name]()
    except OSError as error:
        print("  refused:", error.strerror, flush=True)


def wreck(dice: Random) -> None:
    for _ in range(dice.randint(3, 14)):
        harm(dice)
    # Even if every step was refused, there is a session to undo.
    os.close(os.open(b"wrecked", os.O_CREAT, 0o666))


def plain_mode(path: bytes, mode: int) -> int:
    """With an ACL, the group's bits in the mode are the mask."""
    if stat.S_ISLNK(mode) or "system.posix_acl_access" not in os.listxattr(path):
        return mode
    entries = struct.iter_unpack("<HHI", os.getxattr(path, "system.posix_acl_access")[4:])
    return mode & (~0o070 | next(rights for tag, rights, _ in entries if tag == GROUP_OBJ) << 3)


def content(path: bytes, mode: int) -> object:
    if stat.S_ISLNK(mode):
        return os.readlink(path)
    if not stat.S_ISREG(mode):
        return ""
    with open(path, "rb") as file:
        return zlib.crc32(file.read())


def show(users: list[str]) -> None:
    # The caller asks git about the index, whose bytes change with a mere refresh. A session's copy of
    # the config stays until the next launch if its exit could not remove it.
    paths = [path for path in [b".", *walk()] if path not in (b"./.git/index", b"./.git/config.session")]
    for path in paths:
        status = os.lstat(path)
        print(path, stat.filemode(plain_mode(path, status.st_mode)), status.st_uid, content(path, status.st_mode))
    for user in map(pwd.getpwnam, users):
        os.setgroups([])
        os.setresgid(user.pw_gid, 0, 0)
        os.setresuid(user.pw_uid, 0, 0)
        for path in paths:
            if not os.path.islink(path):
                print(path, user.pw_name, "r" * os.access(path, os.R_OK), "w" * os.access(path, os.W_OK))


if __name__ == "__main__":
    if sys.argv[1] == "show":
        show(sys.argv[2:])
    else:
        {"make": make, "wreck": wreck}[sys.argv[1]](Random(int(sys.argv[2])))
