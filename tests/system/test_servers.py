"""What is particular to PostgreSQL and MySQL: their own types, URLs and ways to fail."""

import os
import subprocess

import pytest
from conftest import WEIR

SERVERS = ("postgresql", "mysql")


@pytest.mark.parametrize("kind", SERVERS)
def test_driver_contract(servers, kind):
    env = os.environ | {"WEIR_TEST_URL": servers.new_database(kind, "driver")}
    subprocess.run([WEIR.parent / "tests" / "drivers_servers_test"], env=env, check=True, timeout=300)
