"""usage: busy_user.py SEED STOP-FILE

Writes, renames and commits in the folders made* until the file appears. Then
fails unless everything that it wrote is where it left it.
"""

import random
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path


class User:
    def __init__(self, seed: int) -> None:
        self.dice = random.Random(seed)
        self.written: dict[Path, str] = {}
        self.own: list[Path] = []
        self.steps = 0

    def append(self, path: Path) -> None:
        with path.open("a") as file:
            file.write(f"{self.steps}\n")
        self.written[path] = self.written.get(path, "") + f"{self.steps}\n"

    def log(self, folder: Path) -> None:
        self.append(folder / "log")

    def create(self, folder: Path) -> None:
        path = folder / f"mine{self.steps}"
        if self.dice.random() < 0.3:
            path.mkdir()
            path /= "mine"
        self.append(path)
        self.own.append(path)

    def rename(self, folder: Path) -> None:
        if self.own:
            old = self.own.pop(self.dice.randrange(len(self.own)))
            new = old.rename(folder / f"mine{self.steps}")
            self.written[new] = self.written.pop(old)
            self.own.append(new)

    def commit(self, folder: Path) -> None:
        subprocess.run(["git", "add", folder], check=True)
        subprocess.run(["git", "commit", "-qam", "Mine", "--allow-empty"], check=True)

    def work(self, stop: Path) -> Counter[str]:
        done: Counter[str] = Counter()
        newest = 0
        while not stop.exists():
            while Path(f"made{newest + 1}/log").exists():
                newest += 1
            if newest > 0:
                self.steps += 1
                action = self.dice.choices([self.log, self.create, self.rename, self.commit], [40, 4, 4, 1])[0]
                action(Path(f"made{newest}"))
                done[action.__name__] += 1
            time.sleep(0.001)
        return done


def main() -> None:
    user = User(int(sys.argv[1]))
    done = user.work(Path(sys.argv[2]))
    print(dict(done))
    lost = [path for path, text in user.written.items() if not path.exists() or path.read_text() != text]
    if lost or done["commit"] < 3:
        sys.exit(f"lost: {lost}")


if __name__ == "__main__":
    main()
