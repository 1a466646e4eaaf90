"""The example of `make demo` ends with the same tables wherever it is killed."""

import shutil
import subprocess

from conftest import ROOT, Project

STATE = """select (select count(*) from calendar), (select count(*) from customer), count(*), sum(amount),
                  sum(order_id * customer_id), count(*) filter (city = 'Bergen'),
                  (select sum(revenue) from revenue_by_city)
           from sale join customer using (customer_key)"""


def copy(folder, to):
    project = Project(to, {})
    shutil.copytree(folder, to, dirs_exist_ok=True)
    return project


def state(project):
    marks = [line.split(",")[1] for line in project.weir("variables", "history", "last_order").stdout.splitlines()]
    files = sorted(str(path.relative_to(project.folder)) for path in project.folder.rglob("*.csv"))
    return project.sql("dw", STATE), marks, files, project.weir("errors", "dw.sale").stdout.count("\n")


def test_a_kill_after_each_step(tmp_path):
    monday = copy(ROOT / "examples" / "warehouse", tmp_path / "monday")
    subprocess.run([monday.folder / "deliver", "1"], check=True)
    monday.run("night")
    subprocess.run([monday.folder / "deliver", "2"], check=True)
    monday.write("incoming/customers.csv", (monday.folder / "incoming/customers.csv").read_text().replace(", Jr.", ""))

    clean = copy(monday.folder, tmp_path / "clean")
    steps = len(clean.weir("run", "night").stderr.splitlines())
    expected = state(clean)
    assert expected[1:] == (["value", "20000", "40000"], [
        f"archive/2024-03-0{day}/{name}.csv" for day in (4, 5) for name in ("customers", "orders")], 3)
    restarts = 0
    for lines in range(1, steps - 1):
        project = copy(monday.folder, tmp_path / str(lines))
        with subprocess.Popen([project.program, "run", "night"], cwd=project.folder, stderr=subprocess.PIPE) as night:
            for _ in range(lines):
                night.stderr.readline()
            night.kill()
        restarts += project.weir("restart", status=None).returncode == 0
        assert state(project) == expected, lines
    assert restarts > steps // 2
