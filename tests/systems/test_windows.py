"""The Windows program, under Wine on a system whose code page is Chinese."""

import json
import os
import subprocess
import unittest
from pathlib import Path

import nbformat
import psutil
from support import EIGENBOOK, PATIENCE, Kernel, figures, gone, wait_until, write_notebook

PREFIX = Path.home() / "wine"
WORK = PREFIX / "drive_c/张三 的作业"
WAITER = WORK / f"wait{os.getpid()}.go"
WAIT = '!"Z:' + EIGENBOOK.replace("/", "\\") + f'" run {WAITER.name}'
os.environ.update(WINEPREFIX=str(PREFIX), WINEDEBUG="-all", WINEDLLOVERRIDES="mscoree,mshtml,winemenubuilder.exe=")
os.environ.update(LOCPATH=str(Path.home()), LC_ALL="zh_CN.UTF-8")


def eigenbook(*args, status=0, **options):
    options = {"cwd": WORK, "input": "", "encoding": "utf-8", "timeout": 5 * PATIENCE, **options}
    done = subprocess.run(["wine", EIGENBOOK, *args], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, **options)
    assert done.returncode == status, done
    return done.stdout


def setUpModule():
    subprocess.run(["localedef", "-f", "UTF-8", "-i", "zh_CN", Path.home() / "zh_CN.UTF-8"], check=True)
    PREFIX.mkdir()
    # Wine's services would hold the first program's pipes open.
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "check": True}
    subprocess.run(["wineserver", "--persistent"], **quiet)
    unittest.addModuleCleanup(subprocess.run, ["wineserver", "--kill"])
    subprocess.run(["wineboot", "--init"], **quiet)
    dll = PREFIX / "drive_c/windows/system32/bcryptprimitives.dll"
    subprocess.run(["x86_64-w64-mingw32-gcc", "-shared", "-o", dll, Path(__file__).with_name("prng.c")], check=True)
    WORK.mkdir()
    WAITER.write_text('import "time"\nfmt.Println("started")\ntime.Sleep(time.Hour)')


class Commands(unittest.TestCase):
    def test_course(self):
        eigenbook("course", "课程", "--lang", "zh")
        said = eigenbook("run", r"课程\*.ipynb", "-o", "结果", "--figures", "图")
        self.assertEqual(said.count("ok    "), len(list(WORK.glob("课程/*.ipynb"))), said)
        chapter = next(WORK.glob("结果/**/02-pca.ipynb"))
        self.assertIn("4.8427", chapter.read_text())
        self.assertTrue(figures(nbformat.read(chapter, 4)) and list(WORK.glob("图/**/02-pca-*.png")))

    def test_chinese_files_and_input(self):
        (WORK / "成绩.csv").write_text("姓名,语文\n甲,90\n乙,80\n")
        code = 'var name string\nfmt.Scan(&name)\ndf, err := frame.Read(name, nil)\ndf.Write("成绩.xlsx")\nframe.Read("成绩.xlsx", nil)'
        write_notebook(WORK / "分析.ipynb", code)
        self.assertRegex(eigenbook("run", "分析.ipynb", input="成绩.csv\r\n"), r"乙 +80")

    def test_install_and_uninstall(self):
        eigenbook("install")
        (spec,) = PREFIX.glob("drive_c/users/*/AppData/Roaming/jupyter/kernels/eigenbook/kernel.json")
        program = json.loads(spec.read_text())["argv"][0]
        self.assertIn(b"windows/amd64", subprocess.check_output(["wine", program, "version"], stdin=subprocess.DEVNULL))
        eigenbook("install")
        eigenbook("uninstall")
        self.assertFalse(spec.parent.exists())

    def test_lab_names_the_way_for_windows(self):
        self.assertIn("winget install", eigenbook("lab", "实验", status=1))
        eigenbook("uninstall")


class Session(unittest.TestCase):
    def setUp(self):
        spec = Path.home() / ".local/share/jupyter/kernels/eigenbook/kernel.json"
        spec.parent.mkdir(parents=True, exist_ok=True)
        argv = ["wine", EIGENBOOK, "kernel", "Z:{connection_file}"]
        spec.write_text(json.dumps({"argv": argv, "display_name": "Go", "language": "go", "interrupt_mode": "message"}))
        self.kernel = self.enterContext(Kernel(env=dict(os.environ)))
        self.kernel.run('import "os"\nos.Chdir(`C:\\张三 的作业`)')

    def test_interrupt_keeps_the_variables(self):
        self.kernel.run("k := 7")
        for code in ['fmt.Println("started")\nfor {}', WAIT]:
            request = self.kernel.start(code)
            self.assertEqual(bool(waiters()), code == WAIT)
            self.kernel.manager.interrupt_kernel()
            self.assertEqual(self.kernel.collect(request).reply["status"], "error")
            self.assertEqual(self.kernel.run("k").value, "7")
        wait_until(lambda: not waiters())

    def test_input(self):
        request = self.kernel.client.execute('var name string\nfmt.Scan(&name)\nfmt.Println("你好，" + name)', allow_stdin=True)
        self.kernel.client.get_stdin_msg(timeout=PATIENCE)
        self.kernel.client.input("世界")
        self.assertEqual(self.kernel.collect(request).stdout, "你好，世界\n")

    def test_commands_write_utf8(self):
        self.assertEqual(self.kernel.run('!echo 主成分 "a&b"!').stdout.strip(), '主成分 "a&b"!')
        self.assertEqual(self.kernel.run("!cd").stdout.strip(), r"C:\张三 的作业")
        self.assertIn("exit status 3", self.kernel.run("!exit 3").reply["evalue"])

    def test_commands_run_in_a_network_share(self):
        share = PREFIX / "dosdevices/unc/server/share"
        share.mkdir(parents=True)
        (share / "名单.txt").touch()
        self.assertEqual(self.kernel.run("os.Chdir(`\\\\server\\share`)").reply["status"], "ok")
        self.assertEqual(self.kernel.run("!dir /b").stdout.strip(), "名单.txt")
        self.assertIn("exit status 3", self.kernel.run("!exit 3").reply["evalue"])

    def test_commands_end_with_a_killed_kernel(self):
        self.kernel.start(WAIT)
        self.assertTrue(waiters())
        psutil.Process(self.kernel.manager.provisioner.pid).kill()
        wait_until(lambda: not waiters())


def waiters():
    """The processes that WAIT has started."""
    return [p for p in psutil.process_iter(["cmdline"]) if WAITER.name in " ".join(p.info["cmdline"] or []) and not gone(p)]


if __name__ == "__main__":
    unittest.main()
