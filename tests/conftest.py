import gc
import shutil
from collections import Counter
from contextlib import closing
from datetime import UTC, datetime

import pytest
from sqlalchemy import create_engine

from gm import config
from gm.cli import GC_THRESHOLD
from gm.service.context import App
from gm.store.database import Database

CONFIG = 'address = "gm@example.org"\nmasters = ["boss@example.org"]\n'


def pytest_addoption(parser):
    parser.addoption("--thorough", action="store_true", help="run every case of the tests that are marked as sampled")


def pytest_collection_modifyitems(config, items):
    """Of a test marked `sampled(n)`, the last case is run, and every nth before it."""
    long = {item.path for item in items if item.get_closest_marker("long")}
    items.sort(key=lambda item: item.path not in long)
    if config.getoption("--thorough"):
        return
    later, kept = Counter(), []
    for item in reversed(items):
        mark, test = item.get_closest_marker("sampled"), item.nodeid.partition("[")[0]
        kept += [item] if not mark or later[test] % mark.args[0] == 0 else []
        later[test] += 1
    items[:] = kept[::-1]


def pytest_collection_finish():
    """As in every gm command, the classes that were imported are not searched for garbage again and again."""
    gc.set_threshold(GC_THRESHOLD)
    gc.freeze()


@pytest.fixture(autouse=True)
def no_settings_from_the_environment(monkeypatch):
    monkeypatch.delenv("GM_NOW", raising=False)
    monkeypatch.delenv("GM_CONFIG", raising=False)


@pytest.fixture(scope="session")
def statements_compiled_once():
    """Each test has its own database, and compiling the same SQL for each would take a third of their time."""
    first, cache = create_engine("sqlite://"), {}
    first.connect().close()

    def engine_like_the_first(*arguments, **options):
        engine = create_engine(*arguments, execution_options={"compiled_cache": cache}, **options)
        engine.dialect = first.dialect
        return engine

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("gm.store.database.create_engine", engine_like_the_first)
        yield


@pytest.fixture(scope="session")
def empty_database(tmp_path_factory, statements_compiled_once):
    """Migrated once, to be copied."""
    file = tmp_path_factory.mktemp("empty") / "gm.db"
    Database(file).close()
    return file


@pytest.fixture
def install(tmp_path, empty_database):
    """Opens an App in tmp_path, with more lines of configuration if given. Its clock is `fixed_now`."""
    apps = []

    def install(more=""):
        (tmp_path / "config.toml").write_text(CONFIG + more)
        if not (tmp_path / "gm.db").exists():
            shutil.copy(empty_database, tmp_path / "gm.db")
        apps.append(App(config.load(tmp_path / "config.toml"), datetime.now(UTC).replace(microsecond=0)))
        return apps[-1]

    yield install
    for app in apps:
        app.close()


@pytest.fixture(scope="session")
def authority(tmp_path_factory):
    from tests.servers import Authority

    return Authority(tmp_path_factory.mktemp("authority"))


@pytest.fixture(scope="session")
def dovecot(authority):
    from tests import servers

    if not servers.DOVECOT:
        pytest.skip("Dovecot is not installed (Debian: dovecot-imapd)")
    with closing(servers.Dovecot(authority)) as server:
        yield server


@pytest.fixture
def mailbox(dovecot):
    """A new account on a running IMAP server."""
    dovecot.start()
    return dovecot.mailbox()


@pytest.fixture
def smtp(authority):
    from tests.servers import Smtp

    server = Smtp(authority).start()
    yield server
    server.stop()


@pytest.fixture
def club(install):
    """An installation to play in by mail. `club.start()` makes the game `demo`."""
    from tests.club import Club

    return Club(install())
