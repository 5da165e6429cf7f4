"""The recipe of docs/jupyterhub.md."""

import os
import re
import secrets
import subprocess
import unittest
from pathlib import Path

from browser import LAB_FLAGS, Notebook, open_page, screenshot
from playwright.sync_api import expect
from support import EIGENBOOK, assert_private, free_port, serving

RECIPE = Path(__file__).parents[2] / "docs/jupyterhub.md"


class Hub(unittest.TestCase):
    def test_student_runs_a_chapter(self):
        home, url, password = Path.home(), f"http://127.0.0.1:{free_port()}", secrets.token_hex()
        subprocess.run([EIGENBOOK, "install", "--prefix", "hub"], check=True)
        recipe = re.search(r"```python\n(.*?)```", RECIPE.read_text(), re.S)[1]
        Path("jupyterhub_config.py").write_text(f"""{recipe}
c.JupyterHub.authenticator_class = "dummy"
c.DummyAuthenticator.password = "{password}"
c.JupyterHub.spawner_class = "simple"
c.SimpleLocalProcessSpawner.home_dir_template = "{home}/{"students-" * 12}/{{username}}"
c.JupyterHub.bind_url = "{url}"
c.JupyterHub.hub_bind_url = "http://127.0.0.1:{free_port()}"
c.ConfigurableHTTPProxy.api_url = "http://127.0.0.1:{free_port()}"
c.Spawner.args += {LAB_FLAGS}
c.Spawner.http_timeout = 120
c.Spawner.environment.update(JUPYTER_PATH="{home}/hub/share/jupyter", JUPYTER_CONFIG_DIR="{home}/.jupyter")
""")
        Path("bin").mkdir()
        Path("bin/eigenbook").symlink_to(EIGENBOOK)
        env = {**os.environ, "PATH": f"{home}/bin:{os.environ['PATH']}"}
        with serving(["jupyterhub"], url + "/hub/api", env=env) as hub, open_page() as page:
            page.goto(url)
            page.get_by_label("Username").fill("ann")
            page.get_by_label("Password").fill(password)
            page.get_by_role("button", name="Sign in").click()
            expect(page.locator(".jp-DirListing")).to_contain_text("02-pca.ipynb")
            notebook = Notebook(page, "course/02-pca.ipynb")
            notebook.run_all()
            expect(notebook.panel).to_contain_text("4.8427")
            expect(notebook.panel.locator(".jp-OutputArea-output img").first).to_be_attached()
            assert_private(hub)
            screenshot(page, "hub")


if __name__ == "__main__":
    unittest.main()
