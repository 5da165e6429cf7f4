package process

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"golang.org/x/sys/windows"
)

// Shell returns a [Command] that runs a line in the system's shell, in UTF-8.
//
// An outer cmd.exe sets the code page of a hidden console, and an inner one runs
// the line. The line travels in a variable, so only the inner one parses it.
func Shell(ctx context.Context, line string) Cmd {
	system := filepath.Join(os.Getenv("SystemRoot"), "System32")
	shell := cmp.Or(os.Getenv("ComSpec"), filepath.Join(system, "cmd.exe"))
	cmd := Command(ctx, shell)
	// Python takes no notice of the console's code page when it writes to a pipe.
	cmd.Env = append(os.Environ(), "EIGENBOOK_LINE="+line, "PYTHONIOENCODING=utf-8")
	script := `"` + shell + `" /d /s /c "!EIGENBOOK_LINE!"`
	if dir, _ := os.Getwd(); strings.HasPrefix(dir, `\\`) {
		// cmd.exe cannot start in a network share, but pushd lends the share a drive letter.
		cmd.Dir, cmd.Env = system, append(cmd.Env, "EIGENBOOK_FOLDER="+dir)
		script = `pushd "!EIGENBOOK_FOLDER!" && (` + script + ` & set "status=!errorlevel!" & popd & exit !status!)`
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{
		// cmd.exe does not undo the quoting that package exec would apply.
		CmdLine:       `cmd.exe /d /v:on /s /c ""` + filepath.Join(system, "chcp.com") + `" 65001 >nul & ` + script + `"`,
		CreationFlags: windows.CREATE_NO_WINDOW,
	}
	return cmd
}
