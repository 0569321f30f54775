import gc
from importlib.metadata import version

import pytest
from typer.testing import CliRunner

from gm import cli


def test_version():
    assert CliRunner().invoke(cli.app, ["--version"]).output == f"gm {version('gm')}\n"


def test_the_shell_completes_a_command():
    asked = {"_GM_COMPLETE": "complete_bash", "COMP_WORDS": "gm re", "COMP_CWORD": "1"}
    assert sorted(CliRunner().invoke(cli.app, env=asked, prog_name="gm").output.split()) == ["receive", "restore"]


@pytest.mark.parametrize("arguments", ["--config gone.toml tick", "tick --config gone.toml", "tick --config=gone.toml"])
def test_a_missing_configuration_gives_one_line(arguments):
    result = CliRunner().invoke(cli.app, arguments.split())
    assert result.exit_code == 1
    assert result.stderr == "gm: there is no configuration at gone.toml: write one with `gm init`, or give --config\n"


def test_a_fault_in_gm_itself_gives_one_line_too(monkeypatch):
    monkeypatch.setattr(cli, "app", lambda prog_name: {}["key"])
    for name in ("set_threshold", "freeze"):
        monkeypatch.setattr(gc, name, lambda *_: None)
    with pytest.raises(SystemExit, match=r"a fault in gm itself \(KeyError: 'key'\)"):
        cli.main()
