"""Runs the workflow's own shell steps, each time on a fresh runner that has only the cache."""

import shutil
import subprocess
import sys
from pathlib import Path

import yaml

WORKFLOW = Path(__file__).parents[2] / "deploy" / "github-pages.yml"


def run_workflow(site, **inputs):
    (job,) = yaml.safe_load(WORKFLOW.read_text())["jobs"].values()
    folder, output = site.jobwire.folder, ""
    shutil.rmtree(folder / "data", ignore_errors=True)
    path = f"{Path(sys.executable).parent}:{site.jobwire.env['PATH']}"
    for step in job["steps"]:
        condition = step.get("if", "")
        is_unasked = condition.startswith("inputs.") and condition.split(".")[1] not in inputs
        if "jobwire " not in step.get("run", "") or is_unasked:
            continue
        given = {
            name: inputs.get(expression.strip("${} ").removeprefix("inputs."), "")
            for name, expression in step.get("env", {}).items()
        }
        env = site.jobwire.env | job["env"] | given | {"PATH": path}
        command = ["bash", "-e", "-c", step["run"]]
        output += subprocess.check_output(command, cwd=folder, env=env, text=True)
    return output, (folder / "_site" / "index.html").read_text()


def test_state_passes_from_run_to_run_also_when_a_source_fails(site):
    title = 'Cook "$HOME" `id`'
    _, page = run_workflow(site, submit="https://jobs.example/cook", title=title, company="Inn")
    assert "Role 1x" in page

    site.boards.routes.clear()
    site.use(every="1s")
    output, page = run_workflow(site, hide="board-0:1")
    assert "::warning::" in output
    assert "Role 1x" not in page
    assert "$HOME" in page
    assert len(site.slack.posts) == 1
