from pathlib import Path

from ordrum.job import run
from ordrum.study.demo.inputs import write_demo_inputs


def main(folder: Path) -> None:
    write_demo_inputs(folder)


if __name__ == "__main__":
    run(main)
